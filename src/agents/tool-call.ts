import { resolve } from 'node:path'
import type { Agent, ToolKind } from '../catalog/agent.js'
import { AGENTS, type AgentName } from '../catalog/catalog.js'
import { fieldsOf, isRecord, textIn, unwrapped } from '../catalog/fields.js'
import { malformed } from '../catalog/payload.js'
import type { ToolUse } from '../catalog/protocol.js'
import { attempt } from '../errors.js'
import { system } from '../fs/system.js'
import type { FileChange } from '../guard/tools/file-change.js'
import { shellQuote } from '../text/shell-quote.js'
import { worktreeRemoval } from './exit-worktree.js'
import { readPatch, readPatchCommand } from './patch.js'

/** What a tool is about to do. */
export type ToolCall =
  | { kind: 'shell'; command: string; cwd: string }
  | { kind: 'files'; changes: FileChange[] }
  | { kind: 'dispatch'; instruction: string }
  | { kind: 'mcp'; name: string; input: unknown }
  /** It may change anything, and cannot be judged. */
  | { kind: 'unknown'; name: string }
  /** It only reads. */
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
  const cwd = resolve(agentsCwd, textIn(fields, 'dir_path', 'directory', 'working_directory', 'workdir', 'cwd') ?? '')
  const changes = command.includes('*** Begin Patch') ? readPatchCommand(command, cwd) : []
  return changes.length > 0 ? { kind: 'files', changes } : { kind: 'shell', command, cwd }
}

const patch: Reader = (fields, cwd, tool) => {
  const changes = readPatch(required(fields, tool, 'command', 'input', 'patch', 'patchText'), cwd)
  if (changes.length === 0) throw malformed(`the patch given to ${tool} names no file`)
  return { kind: 'files', changes }
}

const edit: Reader = (fields, cwd, tool) => {
  if (fields.command === 'view') return OTHER
  if (Array.isArray(fields.replacements)) {
    const calls = fields.replacements.map((one) => edit(fieldsOf(one), cwd, tool))
    return { kind: 'files', changes: calls.flatMap((call) => (call.kind === 'files' ? call.changes : [])) }
  }
  if (textIn(fields, ...PATH_FIELDS) === undefined && textIn(fields, 'input', 'patch')) return patch(fields, cwd, tool)
  const path = pathIn(fields, cwd, tool)
  const hasContent = CONTENT_FIELDS.some((name) => fields[name] !== undefined && fields[name] !== null)
  const content = hasContent ? required(fields, tool, ...CONTENT_FIELDS) : undefined
  const edits = Array.isArray(fields.edits) ? fields.edits.map(fieldsOf) : [fields]
  const all = (...names: string[]): string[] => edits.flatMap((one) => textIn(one, ...names) ?? [])
  const removed = all('old_string', 'old_str', 'oldString', 'oldText')
  const added = all('new_string', 'new_str', 'new_source', 'insert_text', 'newString', 'newText', 'code', 'newCode')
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

const task: Reader = (fields, cwd, tool) => {
  const definition = fieldsOf(fields.task)
  const args = Array.isArray(definition.args) ? definition.args.map((arg) => shellQuote(String(arg))) : []
  const command = [required(definition, tool, 'command'), ...args].join(' ')
  return { kind: 'shell', command, cwd: resolve(cwd, textIn(fields, 'workspaceFolder') ?? '') }
}
const exitWorktree: Reader = (fields, cwd, name) => {
  if (fields.action !== 'remove') return OTHER
  const removal = worktreeRemoval(cwd, textIn(fields, 'name'), fields.discard_changes === true)
  return removal ? { kind: 'shell', ...removal } : { kind: 'unknown', name }
}

const READERS: Record<Exclude<ToolKind, 'reads'>, Reader> = {
  shell,
  optionalShell,
  task,
  edit,
  patch,
  remove,
  exitWorktree,
  dispatch,
}

function kindOf(name: string, { tools }: Agent): ToolKind | undefined {
  return (Object.keys(tools) as ToolKind[]).find((kind) => tools[kind]?.includes(name))
}

export function readToolCall(agent: AgentName, { name, input }: ToolUse, cwd: string): ToolCall {
  if (/^(mcp_|MCP:)/.test(name)) return { kind: 'mcp', name, input: unwrapped(input) }
  const read = (kind: keyof typeof READERS): ToolCall => {
    const isBarePatch = typeof input === 'string' && input.trimStart().startsWith('*** Begin Patch')
    const fields = isBarePatch ? { input } : unwrapped(input)
    if (!isRecord(fields)) throw malformed(`the input of ${name} is not an object`)
    return READERS[kind](fields, cwd, name)
  }
  // Several agents also use Claude Code's names.
  const kind = kindOf(name, AGENTS[agent]) ?? kindOf(name, AGENTS.claude)
  if (kind) return kind === 'reads' ? OTHER : read(kind)
  const elsewhere = Object.values(AGENTS)
    .map((other) => kindOf(name, other))
    .find((found) => found !== undefined && found !== 'reads')
  // Input that does not fit is for someone's own tool, which only shares its name with another agent's.
  return (elsewhere && attempt(() => read(elsewhere))) ?? { kind: 'unknown', name }
}
