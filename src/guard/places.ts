import { existsSync, readlinkSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { anyOfPaths, fromEveryAgent } from '../catalog/catalog.js'
import { attempt } from '../errors.js'
import { pathWithin, realPathOf } from '../fs/files.js'
import { system } from '../fs/system.js'

/** Where agents keep their own plans and notes, from the home folder. */
const AGENT_NOTES = new RegExp(`^${anyOfPaths(fromEveryAgent(({ noteFolders }) => noteFolders))}/`)

export function isTemporary(path: string): boolean {
  const home = realPathOf(system().homedir())
  const isInHome = pathWithin(home, path) !== undefined
  return (
    [system().tmpdir(), '/tmp', '/var/tmp', '/dev/shm']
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

/** The nearest folder, from this one up, that holds a `.git`. */
export function workTreeRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : workTreeRootOf(dirname(folder))
}

/** The entry that a path names: a link stays a link. */
export const inRealFolder = (path: string): string => join(realPathOf(dirname(path)), basename(path))

/** The file that a write reaches, also through a link to one that does not exist yet. */
export function fileWrittenAt(path: string, linksLeft = 40): string {
  const entry = inRealFolder(path)
  const target = linksLeft === 0 ? undefined : attempt(() => readlinkSync(entry))
  return target === undefined ? realPathOf(entry) : fileWrittenAt(resolve(dirname(entry), target), linksLeft - 1)
}

export const isFolder = (path: string): boolean =>
  attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false
