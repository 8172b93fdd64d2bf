import { join } from 'node:path'
import { anyOfPaths, fromEveryAgent } from '../catalog/catalog.js'
import { realPathOf } from '../fs/files.js'
import { pathWithin } from '../fs/paths.js'
import { system } from '../fs/system.js'

/** Where agents keep their own plans and notes, from the home folder. */
const AGENT_NOTES = new RegExp(`^${anyOfPaths(fromEveryAgent(({ noteFolders }) => noteFolders))}/`)

export function isTemporary(path: string): boolean {
  const home = realPathOf(system().homedir())
  const isInHome = pathWithin(home, path) !== undefined
  return (
    [system().tmpdir(), '/tmp', '/var/tmp']
      .map(realPathOf)
      // A home folder is no scratch space, even where a container keeps it under /tmp.
      .filter((folder) => !isInHome || pathWithin(home, folder) !== undefined)
      .some((folder) => pathWithin(folder, path))
  )
}

export function isAgentNote(path: string): boolean {
  const chosen = process.env.CLAUDE_CONFIG_DIR && pathWithin(realPathOf(process.env.CLAUDE_CONFIG_DIR), path)
  return AGENT_NOTES.test(chosen ? join('.claude', chosen) : (pathWithin(realPathOf(system().homedir()), path) ?? ''))
}
