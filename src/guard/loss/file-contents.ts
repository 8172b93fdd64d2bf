import { closeSync, lstatSync, openSync, readSync } from 'node:fs'
import { hasCode } from '../../errors.js'
import { countLines } from '../../text/lines.js'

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
