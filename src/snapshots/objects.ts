import { statSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../errors.js'
import { readIfPresent } from '../fs/files.js'
import { type SnapshotStore, spaceFor, writeStoreFile } from './store.js'

// Content is kept as git keeps a loose blob, under git's own id. So a file compares with a commit's without reading
// either, and `git cat-file` can read the store.

export type HashName = 'sha1' | 'sha256'

// Each takes milliseconds to load, and a snapshot of a tree that has not changed hashes nothing.
const crypto = (): typeof import('node:crypto') => require('node:crypto')
const zlib = (): typeof import('node:zlib') => require('node:zlib')

export const hashOf = (id: string | null | undefined): HashName => (id?.length === 64 ? 'sha256' : 'sha1')
export const objectName = (id: string): string => `objects/${id.slice(0, 2)}/${id.slice(2)}`
const headerOf = (content: Buffer): string => `blob ${content.length}\0`

export function blobId(content: Buffer, hash: HashName = 'sha1'): string {
  return crypto().createHash(hash).update(headerOf(content)).update(content).digest('hex')
}

/** A power cut can leave an empty file, which is no object. */
export function hasObject({ folder }: SnapshotStore, id: string): boolean {
  return Boolean(statSync(`${folder}/${objectName(id)}`, { throwIfNoEntry: false })?.size)
}

export function putObject(store: SnapshotStore, content: Buffer, hash?: HashName): string {
  const id = blobId(content, hash)
  if (hasObject(store, id)) return id
  const packed = zlib().deflateSync(Buffer.concat([Buffer.from(headerOf(content)), content]), { level: 1 })
  writeStoreFile(store, objectName(id), packed)
  store.written += spaceFor(packed.length)
  return id
}

/** Undefined if it is missing, or if zlib's checksum shows it damaged. */
export function readObject({ folder }: SnapshotStore, id: string): Buffer | undefined {
  const packed = readIfPresent(join(folder, objectName(id)))
  const whole = packed && attempt(() => zlib().inflateSync(packed))
  return whole?.subarray(whole.indexOf(0) + 1)
}

/** For what is about to be written into the user's project. */
export function readVerified(store: SnapshotStore, id: string): Buffer | undefined {
  const content = readObject(store, id)
  return content && blobId(content, hashOf(id)) === id ? content : undefined
}
