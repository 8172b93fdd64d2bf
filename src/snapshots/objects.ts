import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync, inflateSync } from 'node:zlib'
import { readIfPresent } from '../fs/files.js'
import { type SnapshotStore, spaceFor, writeStoreFile } from './store.js'

// Content is kept as git keeps a loose blob, under git's own id. So a file compares with a commit's without reading
// either, and `git cat-file` can read the store.

export type HashName = 'sha1' | 'sha256'

export const hashOf = (id: string | null | undefined): HashName => (id?.length === 64 ? 'sha256' : 'sha1')
export const objectName = (id: string): string => `objects/${id.slice(0, 2)}/${id.slice(2)}`
const headerOf = (content: Buffer): string => `blob ${content.length}\0`

export function blobId(content: Buffer, hash: HashName = 'sha1'): string {
  return createHash(hash).update(headerOf(content)).update(content).digest('hex')
}

/** A power cut can leave an empty file, which is no object. */
export function hasObject({ folder }: SnapshotStore, id: string): boolean {
  return Boolean(statSync(`${folder}/${objectName(id)}`, { throwIfNoEntry: false })?.size)
}

export function putObject(store: SnapshotStore, content: Buffer, hash?: HashName): string {
  const id = blobId(content, hash)
  if (hasObject(store, id)) return id
  const packed = deflateSync(Buffer.concat([Buffer.from(headerOf(content)), content]), { level: 1 })
  writeStoreFile(store, objectName(id), packed)
  store.written += spaceFor(packed.length)
  return id
}

/** Undefined if it is missing or damaged. */
export function readObject({ folder }: SnapshotStore, id: string): Buffer | undefined {
  const packed = readIfPresent(join(folder, objectName(id)))
  try {
    const whole = packed && inflateSync(packed)
    const content = whole?.subarray(whole.indexOf(0) + 1)
    return content && blobId(content, hashOf(id)) === id ? content : undefined
  } catch {
    return undefined
  }
}
