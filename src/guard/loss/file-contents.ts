import { closeSync, lstatSync, openSync, readSync } from 'node:fs'
import { dirname } from 'node:path'
import { hasCode } from '../../errors.js'
import { pathWithin } from '../../fs/paths.js'
import type { Repository } from '../../git/repository.js'
import { tryGit } from '../../git/run.js'
import { countLines } from '../../text/lines.js'
import type { Deadline } from '../limits.js'
import { isRebuiltByName } from '../vocabulary/names.js'

/** Lines are counted in this much of a file, which is far more than any threshold needs. */
const READ_LIMIT = 8 * 2 ** 20

export interface FileContents {
  start: Buffer
  size: number
  lines: number
}

export function kindOfPath(path: string): 'file' | 'folder' | 'other' | 'missing' {
  try {
    const stats = lstatSync(path)
    if (stats.isFile()) return 'file'
    return stats.isDirectory() ? 'folder' : 'other'
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP')) return 'missing'
    throw error
  }
}

/** Undefined for anything but a regular file: reading a pipe could wait for ever. */
export function contentsOf(path: string): FileContents | undefined {
  if (kindOfPath(path) !== 'file') return undefined
  const { size } = lstatSync(path)
  const buffer = Buffer.allocUnsafe(Math.min(size, READ_LIMIT))
  const descriptor = openSync(path, 'r')
  try {
    const start = buffer.subarray(0, readSync(descriptor, buffer))
    return { start, size, lines: countLines(start) }
  } finally {
    closeSync(descriptor)
  }
}

/** Whether it is ignored build output, or the index or HEAD holds it as it is now. */
export function isReplaceable(repository: Repository, path: string, deadline: Deadline): boolean {
  const inner = repository.workTree && pathWithin(repository.workTree, path)
  if (!inner) return false
  const ask = (...args: string[]): string | undefined => tryGit(repository, args, { timeoutMs: deadline.remaining() })
  if (isRebuiltByName(dirname(inner)) && ask('check-ignore', '--', `./${inner}`)) return true
  // Compares content, since `git status` can be told to look away.
  const content = ask('hash-object', '--', inner)
  return [`:0:${inner}`, `HEAD:${inner}`].some(
    (name) => content && ask('rev-parse', '-q', '--verify', name) === content,
  )
}
