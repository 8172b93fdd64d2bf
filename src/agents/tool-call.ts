import { resolve } from 'node:path'
import type { ToolKind } from '../catalog/agent.js'
import { fromEveryAgent } from '../catalog/catalog.js'
import { fieldsOf, isRecord, textIn, unwrapped } from '../catalog/fields.js'
import { malformed } from '../catalog/payload.js'
import type { ToolUse } from '../catalog/protocol.js'
import { system } from '../fs/system.js'
import type { FileChange } from '../guard/tools/file-change.js'
import { readPatch, readPatchCommand } from './patch.js'

/** What a tool is about to do. */
export type ToolCall =
  | { kind: 'shell'; command: string; cwd: string }
  | { kind: 'files'; changes: FileChange[] }
  | { kind: 'dispatch'; instruction: string }
  | { kind: 'mcp'; name: string; input: unknown }
  | { kind: 'other' }

type Fields = Record<string, unknown>
type Reader = (fields: Fields, cwd: string, tool: string) => ToolCall

const OTHER: ToolCall = { kind: 'other' }
const PATH_FIELDS = ['file_path', 'path', 'notebook_path', 'filePath', 'target_file']
const CONTENT_FIELDS = ['content', 'contents', 'file_text']

function required(fields: Fields, tool: string, ...names: string[]): string {
  const value = textIn(fields, ...names)
  if (value === undefined) throw malformed(`the input of ${tool} has no text in ${names[0]}`)
  return value
}

function pathIn(fields: Fields, cwd: string, tool: string): string {
  const path = required(fields, tool, ...PATH_FIELDS)
  if (path === '' || path.includes('\0')) throw malformed(`the input of ${tool} has no usable file_path`)
  return resolve(
    cwd,
    path.replace(/^~(?=\/)/, () => system().homedir()),
  )
}

const shell: Reader = (fields, agentsCwd, tool) => {
  const command = required(fields, tool, 'command')
  const cwd = resolve(agentsCwd, textIn(fields, 'dir_path', 'working_directory', 'workdir', 'cwd') ?? '')
  const changes = command.includes('*** Begin Patch') ? readPatchCommand(command, cwd) : []
  return changes.length > 0 ? { kind: 'files', changes } : { kind: 'shell', command, cwd }
}

const patch: Reader = (fields, cwd, tool) => {
  const changes = readPatch(required(fields, tool, 'command', 'input', 'patch'), cwd)
  if (changes.length === 0) throw malformed(`the patch given to ${tool} names no file`)
  return { kind: 'files', changes }
}

const edit: Reader = (fields, cwd, tool) => {
  if (fields.command === 'view') return OTHER
  if (textIn(fields, ...PATH_FIELDS) === undefined && textIn(fields, 'input', 'patch')) return patch(fields, cwd, tool)
  const path = pathIn(fields, cwd, tool)
  const hasContent = CONTENT_FIELDS.some((name) => fields[name] !== undefined && fields[name] !== null)
  const content = hasContent ? required(fields, tool, ...CONTENT_FIELDS) : undefined
  const edits = Array.isArray(fields.edits) ? fields.edits.map(fieldsOf) : [fields]
  const all = (...names: string[]): string[] => edits.flatMap((one) => textIn(one, ...names) ?? [])
  const removed = all('old_string', 'old_str')
  const added = all('new_string', 'new_str', 'new_source', 'insert_text')
  const replacesAll = content !== undefined || (/write|create/i.test(tool) && added.length === 0)
  const change: FileChange = replacesAll
    ? { action: 'write', path, content }
    : { action: 'edit', path, removed: removed.join('\n'), added: added.join('\n') }
  return { kind: 'files', changes: [change] }
}

const remove: Reader = (fields, cwd, tool) => ({
  kind: 'files',
  changes: [{ action: 'remove', path: pathIn(fields, cwd, tool) }],
})
const optionalShell: Reader = (fields, cwd, tool) => (fields.command === undefined ? OTHER : shell(fields, cwd, tool))
const dispatch: Reader = (fields) => ({
  kind: 'dispatch',
  instruction: ['description', 'prompt', 'task', 'message'].flatMap((name) => textIn(fields, name) ?? []).join('\n\n'),
})

const READERS: Record<Exclude<ToolKind, 'reads'>, Reader> = { shell, optionalShell, edit, patch, remove, dispatch }

/** Any agent's name counts, since some send another's. */
export function kindOfTool(name: string): ToolKind | undefined {
  const kinds = [...Object.keys(READERS), 'reads'] as ToolKind[]
  return kinds.find((kind) => fromEveryAgent(({ tools }) => tools[kind]).includes(name))
}

export function readToolCall({ name, input }: ToolUse, cwd: string): ToolCall {
  if (/^(mcp_|MCP:)/.test(name)) return { kind: 'mcp', name, input: unwrapped(input) }
  const kind = kindOfTool(name)
  if (!kind || kind === 'reads') return OTHER
  const isBarePatch = typeof input === 'string' && input.trimStart().startsWith('*** Begin Patch')
  const fields = isBarePatch ? { input } : unwrapped(input)
  if (!isRecord(fields)) throw malformed(`the input of ${name} is not an object`)
  return READERS[kind](fields, cwd, name)
}
