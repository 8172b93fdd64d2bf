import { createHash } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Content, modeOf, objectIdOf } from './changes.js'
import { findBlobs, readBlob } from './objects.js'
import type { Repository } from './repository.js'
import { type GitPlace, runGit } from './run.js'
import { makeScratchFolder } from './scratch-folder.js'

// Each costs a process. Real cases need a few; the limit keeps a refusal quick.
const MERGE_LIMIT = 200

/** Undefined where the two sides conflict. */
export type MergeContents = (base: Content, ours: Content, theirs: Content) => Content | undefined

function trivialMerge<Value>(base: Value, ours: Value, theirs: Value): Value | undefined {
  if (ours === base) return theirs
  return theirs === base || theirs === ours ? ours : undefined
}

/** Lends a three-way merge of single files that writes nothing to the repository and gives up after many real ones. */
export function withContentMerger<Result>(place: Repository, use: (merge: MergeContents) => Result): Result {
  let folder: string | undefined
  let merges = 0
  const written = new Set<string>()
  const missing = new Set<string>()
  const fileOf = (id: string, bytes?: Buffer): string => {
    folder ??= makeScratchFolder(place)
    if (!written.has(id)) writeFileSync(join(folder, id), bytes ?? readBlob(place, id))
    written.add(id)
    return join(folder, id)
  }
  const mergeBlobs = (base: string, ours: string, theirs: string): string | undefined => {
    // An approval outlives the content that it names, once gc has run.
    const unread = [base, ours, theirs].filter((id) => !written.has(id))
    if (unread.some((id) => missing.has(id)) || ++merges > MERGE_LIMIT) return undefined
    const blobs = findBlobs(place, unread)
    for (const id of unread.filter((_, index) => !blobs[index])) missing.add(id)
    if (blobs.includes(undefined)) return undefined
    const { status, stdout } = runGit(place, ['merge-file', '-p', '-q', fileOf(ours), fileOf(base), fileOf(theirs)])
    if (status !== 0) return undefined
    const hash = createHash(base.length === 40 ? 'sha1' : 'sha256')
    const id = hash.update(`blob ${stdout.length}\0`).update(stdout).digest('hex')
    fileOf(id, stdout)
    return id
  }
  const merge: MergeContents = (base, ours, theirs) => {
    const whole = trivialMerge(base, ours, theirs)
    if (whole !== undefined) return whole
    if (!isFile(base) || !isFile(ours) || !isFile(theirs)) return undefined
    const mode = trivialMerge(modeOf(base), modeOf(ours), modeOf(theirs))
    const ids = [objectIdOf(base), objectIdOf(ours), objectIdOf(theirs)] as const
    const id = mode && (trivialMerge(...ids) ?? mergeBlobs(...ids))
    return id && `${mode}:${id}`
  }
  try {
    return use(merge)
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
}

const isFile = (content: Content): content is string => content?.startsWith('100') ?? false

/** The tree that git alone would make of merging two commits, conflict markers and all. */
export function automaticMerge(place: GitPlace, ours: string, theirs: string): string | undefined {
  const args = ['merge-tree', '--write-tree', '--no-messages', '--allow-unrelated-histories', ours, theirs]
  return runGit(place, args)
    .stdout.toString()
    .match(/^[\da-f]{40,64}/)?.[0]
}
