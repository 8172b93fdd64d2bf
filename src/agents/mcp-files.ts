import { isAbsolute, resolve } from 'node:path'
import { fieldsOf, textIn } from '../catalog/fields.js'
import { system } from '../fs/system.js'
import type { FileChange } from '../guard/tools/file-change.js'
import { inSnakeCase } from '../guard/vocabulary/mcp.js'

// MCP tools share no schema, so a file tool is known by its name and its fields.

const ACTION =
  /(?:^|_)(?:(write|create|save|overwrite)|(edit|update|append|replace|insert|patch|modify)|(delete|remove)|(move|rename)|copy)(?:_(?:\w+_)?(?:files?|dir|directory|folder|path|block|lines|regex|content|symbol)(?:_|$)|($))/
/** With one of these, the file is on a server. */
const HOSTED_FIELDS = ['owner', 'repo', 'repository', 'project_id', 'bucket', 'host', 'url', 'sandbox_id', 'container']
const LOCAL_SERVER = /file_?system|(^|_)fs_|(^|_)files?__|desktop|serena|jetbrains/
const FROM_PROJECT = ['relative_path', 'pathInProject']

/** What an MCP tool is about to do to files on this disk. Nothing for any other tool. */
export function fileChangesOfMcp(tool: string, input: unknown, cwd: string): FileChange[] {
  const name = inSnakeCase(tool)
  const [matched, writes, edits, removes, moves, isBareVerb] = name.match(ACTION) ?? []
  const fields = fieldsOf(input)
  // A verb alone may be about anything that has a path.
  if (isBareVerb !== undefined && !LOCAL_SERVER.test(name)) return []
  if (!matched || HOSTED_FIELDS.some((field) => fields[field] !== undefined)) return []
  const pathIn = (...names: string[]): string | undefined => {
    const path = textIn(fields, ...names)?.replace(/^~(?=\/)/, () => system().homedir())
    if (!path || path.includes('\0')) return undefined
    const isLocal = isAbsolute(path) || LOCAL_SERVER.test(name) || FROM_PROJECT.some((field) => field in fields)
    return isLocal ? resolve(cwd, path) : undefined
  }
  if (Array.isArray(fields.paths))
    return fields.paths.flatMap((path) => fileChangesOfMcp(tool, { ...fields, paths: undefined, path }, cwd))
  const path = pathIn('path', 'file_path', 'filePath', 'filepath', 'filename', 'source', 'source_path', ...FROM_PROJECT)
  if (!path) return []
  const content = textIn(fields, 'content', 'contents', 'text')
  if (removes) return [{ action: 'remove', path }]
  if (writes && fields.mode !== 'append') return content === undefined ? [] : [{ action: 'write', path, content }]
  if (writes || edits) {
    const parts = Array.isArray(fields.edits) ? fields.edits.map(fieldsOf) : [fields]
    const all = (...names: string[]): string => parts.flatMap((part) => textIn(part, ...names) ?? []).join('\n')
    const [removed, added] = [
      all('oldText', 'old_string', 'old_text'),
      all('newText', 'new_string', 'new_text', 'content'),
    ]
    return fields.dryRun ? [] : [{ action: 'edit', path, removed, added }]
  }
  const destination = pathIn('destination', 'destination_path', 'new_path', 'target')
  if (!destination || destination === path) return []
  const source: FileChange[] = moves ? [{ action: 'edit', path, removed: '', added: '' }] : []
  return [
    ...source,
    { action: 'remove', path: destination },
    { action: 'write', path: destination, content: undefined },
  ]
}
