import { lstatSync, type Stats } from 'node:fs'
import { attempt } from '../errors.js'
import { pathWithin as textPathWithin } from '../fs/files.js'

/** A path from the work tree's root, one character a byte, since names need not be UTF-8. */
export type BytePath = string

const toBytes = (text: string): BytePath => Buffer.from(text).toString('latin1')
export const bytesOf = (path: BytePath): Buffer => Buffer.from(path, 'latin1')
/** For people and for matching. Bytes that are not UTF-8 do not survive it. */
export const toText = (path: BytePath): string => bytesOf(path).toString()

export function onDisk(workTree: string, path: BytePath): string | Buffer {
  const plain = path.replace(/\/$/, '')
  if (plain === '') return workTree
  return /[\x80-\xff]/.test(plain)
    ? Buffer.concat([Buffer.from(`${workTree}/`), bytesOf(plain)])
    : `${workTree}/${plain}`
}

/** Undefined for an absolute path that lies elsewhere. */
export function pathWithin(workTree: string, absolute: string): BytePath | undefined {
  const path = textPathWithin(workTree, absolute)
  return path && toBytes(path)
}

/** `a/` and `a/b/` for `a/b/c`. */
export function foldersAbove(path: BytePath): BytePath[] {
  const folders: BytePath[] = []
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) folders.push(path.slice(0, end + 1))
  return folders
}

/** Whether `path` is `place` or lies in it. Compared as text, since that is all that a command line can give. */
export function isAtOrUnder(path: BytePath, place: BytePath): boolean {
  return place === '' || `${toText(path)}/`.startsWith(`${toText(place).replace(/\/$/, '')}/`)
}

export function statsAt(workTree: string, path: BytePath): Stats | undefined {
  const look = (): Stats | undefined => lstatSync(onDisk(workTree, path), { throwIfNoEntry: false })
  return attempt(look, 'ENOTDIR', 'ELOOP', 'EACCES', 'ENAMETOOLONG')
}

/** The file or link that stands where one of the path's folders should be. */
export function obstacleAbove(workTree: string, path: BytePath): BytePath | undefined {
  return foldersAbove(path)
    .find((folder) => statsAt(workTree, folder)?.isDirectory() === false)
    ?.slice(0, -1)
}
