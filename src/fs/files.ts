import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { attempt } from '../errors.js'

export function readIfPresent(file: string): Buffer | undefined {
  return attempt(() => readFileSync(file), 'ENOENT', 'ENOTDIR')
}

/** None where there is no such folder. */
export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder), 'ENOENT', 'ENOTDIR', 'ELOOP') ?? []
}

/** For a file that people edit. Gives the cause, in which it is called `name`, if it is no file or too large. */
export function readSmallFile(file: string, name: string, limit: number): Buffer | string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (stats && !stats.isFile()) return `${name} is not a file`
  return (
    stats && (stats.size > limit ? `${name} has ${stats.size} bytes, and the limit is ${limit}` : readIfPresent(file))
  )
}

/** An absolute path with links resolved as far as it exists. */
export function realPathOf(path: string): string {
  const real = attempt(() => realpathSync.native(path))
  return real ?? (dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path)))
}

export const SETGID = 0o2000

/** Git marks a folder of a shared repository as setgid. What we make in one gets its rights, whatever the umask. */
function sharedRightsIn(folder: string): number {
  const { mode } = statSync(folder)
  return mode & SETGID ? mode & 0o077 : 0
}

/** With its parents. */
export function makeFolder(folder: string): void {
  const first = mkdirSync(folder, { recursive: true })
  const shared = first === undefined ? 0 : sharedRightsIn(dirname(first))
  if (first === undefined || shared === 0) return
  for (let made = resolve(folder); made.length >= resolve(first).length; made = dirname(made))
    chmodSync(made, statSync(made).mode | shared | SETGID)
}

/** Makes the file and its folder if need be. `mode` is the most that a new file allows. */
export function openForWriting(file: string, flag: 'w' | 'a' | 'a+', mode = 0o666): number {
  makeFolder(dirname(file))
  const descriptor = openSync(file, flag, mode)
  const shared = sharedRightsIn(dirname(file)) & mode
  const made = shared === 0 ? undefined : fstatSync(descriptor)
  if (made && made.uid === process.getuid?.() && (made.mode & shared) !== shared)
    fchmodSync(descriptor, made.mode | shared)
  return descriptor
}

/** Closes the descriptor after its use. */
export function closing<Result>(descriptor: number, use: (descriptor: number) => Result): Result {
  try {
    return use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Up to `length` bytes, by default the next ones. */
export function readPart(descriptor: number, length: number, position: number | null = null): Buffer {
  const part = Buffer.allocUnsafe(length)
  return part.subarray(0, readSync(descriptor, part, 0, length, position))
}

/** For what is not worth a flush. */
export function writeInPlace(file: string, content: string, flag: 'w' | 'a' = 'w'): void {
  closing(openForWriting(file, flag), (descriptor) => writeFileSync(descriptor, content))
}

/** Readers see the old file or the new one, never a part, even if we are killed. */
export function writeAtomically(file: string, content: string | Buffer, mode = 0o666): void {
  const draft = `${file}.${process.pid}.tmp`
  makeFolder(dirname(file))
  try {
    closing(openForWriting(draft, 'w', mode), (descriptor) => {
      writeFileSync(descriptor, content)
      fsyncSync(descriptor)
    })
    renameSync(draft, file)
  } catch (error) {
    rmSync(draft, { force: true })
    throw error
  }
}

export const isExecutable = (path: string): boolean => allows(path, constants.X_OK)
export const isWritable = (path: string): boolean => allows(path, constants.W_OK)

function allows(path: string, access: number): boolean {
  try {
    accessSync(path, access)
    return true
  } catch {
    return false
  }
}

/** The path from `folder`, with forward slashes, or undefined if it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll(sep, '/')
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner
}
