import { lstatSync, openSync, readdirSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { attempt } from '../../errors.js'
import { closing, readPart } from '../../fs/files.js'
import { countLines } from '../../text/words.js'

/** Lines are counted in this much of a file, which is far more than any threshold needs. */
const READ_LIMIT = 8 * 2 ** 20

export interface FileContents {
  start: Buffer
  size: number
  lines: number
}

/** Node and git give us a name that is not UTF-8 with its odd bytes replaced. This finds the real one in its folder. */
export function onDisk(path: string): string | Buffer {
  if (!path.includes('\ufffd')) return path
  const folder = Buffer.from(onDisk(dirname(path)))
  const names = readdirSync(folder, 'buffer').filter((bytes) => bytes.toString() === basename(path))
  const paths = names.map((name) => Buffer.concat([folder, Buffer.from('/'), name]))
  // Several names can read alike, and an empty file must not stand for the rest.
  return paths.find((real) => lstatSync(real).size > 0) ?? paths[0] ?? path
}

/** Undefined for anything but a regular file: reading a pipe could wait for ever. */
export function contentsOf(path: string, limit = READ_LIMIT): FileContents | undefined {
  const stats = attempt(() => lstatSync(onDisk(path)), 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP')
  if (!stats?.isFile()) return undefined
  const start = closing(openSync(onDisk(path), 'r'), (file) => readPart(file, Math.min(stats.size, limit)))
  return { start, size: stats.size, lines: countLines(start) }
}

/** False for files too large to compare. */
export function hasSameBytes(one: string, other: string): boolean {
  const [first, second] = [contentsOf(one), contentsOf(other)]
  return (
    first !== undefined &&
    first.size === first.start.length &&
    second?.size === first.size &&
    first.start.equals(second.start)
  )
}
