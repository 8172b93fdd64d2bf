import { UserError } from '../errors.js'
import { type GitPlace, git, gitBytes, splitLines } from './run.js'

const BYTES_AT_ONCE = 16 * 2 ** 20
const LARGEST_READ = 64 * 2 ** 20

export interface BlobInfo {
  id: string
  size: number
}

/** Looks up several `REV:PATH` names in one call. Anything that is missing or is no file gives undefined. */
export function findBlobs(place: GitPlace, names: readonly string[]): (BlobInfo | undefined)[] {
  if (names.length === 0) return []
  const answers = splitLines(git(place, ['cat-file', '--batch-check'], { input: `${names.join('\n')}\n` }))
  return answers.map((answer) => {
    const [, id, size] = answer.match(/^([\da-f]+) blob (\d+)$/) ?? []
    return id ? { id, size: Number(size) } : undefined
  })
}

/** Those of these ids that name a commit here. */
export function presentCommits(place: GitPlace, ids: readonly string[]): Set<string> {
  if (ids.length === 0) return new Set()
  // A partial clone would otherwise go and fetch what is missing.
  const options = { input: `${ids.join('\n')}\n`, env: { GIT_NO_LAZY_FETCH: '1' } }
  return new Set(git(place, ['cat-file', '--batch-check'], options).match(/^[\da-f]+(?= commit )/gm))
}

export function readBlob(place: GitPlace, name: string): Buffer {
  return gitBytes(place, ['cat-file', 'blob', name])
}

/** Reads many blobs, a few megabytes at a time. One that is missing or over `largest` bytes is left out. */
export function* readBlobs(
  place: GitPlace,
  ids: readonly string[],
  largest = LARGEST_READ,
): Generator<[id: string, content: Buffer]> {
  const blobs = findBlobs(place, ids).flatMap((blob) => (blob && blob.size <= largest ? [blob] : []))
  while (blobs.length > 0) {
    let bytes = 0
    const fitting = blobs.findIndex(({ size }) => {
      bytes += size
      return bytes > BYTES_AT_ONCE
    })
    const batch = blobs.splice(0, fitting === -1 ? blobs.length : Math.max(1, fitting))
    const output = gitBytes(place, ['cat-file', '--batch=%(objectname)'], {
      input: batch.map(({ id }) => `${id}\n`).join(''),
    })
    let start = 0
    for (const { id, size } of batch) {
      start += id.length + 1
      yield [id, output.subarray(start, start + size)]
      start += size + 1
    }
  }
}

export function emptyTree(place: GitPlace): string {
  return git(place, ['hash-object', '-t', 'tree', '--stdin'], { input: '' })
}

/** The tree that a commit made now would hold. */
export function indexTree(place: GitPlace): string {
  if (git(place, ['ls-files', '--unmerged']))
    throw new UserError('The index has conflicts. Resolve them first; see: git status')
  return git(place, ['write-tree'])
}

/** A commit that no ref points at, so that a change can be judged before it is made. */
export function draftCommit(place: GitPlace, tree: string, parents: readonly string[]): string {
  const env = {
    GIT_AUTHOR_NAME: 'safety-hooks',
    GIT_AUTHOR_EMAIL: 'draft@safety-hooks.invalid',
    GIT_COMMITTER_NAME: 'safety-hooks',
    GIT_COMMITTER_EMAIL: 'draft@safety-hooks.invalid',
  }
  const parentFlags = parents.flatMap((parent) => ['-p', parent])
  return git(place, ['commit-tree', '--no-gpg-sign', '-m', 'draft', ...parentFlags, tree], { env })
}

/** What a history that has no start of its own is judged against. */
export const emptyCommit = (place: GitPlace): string => draftCommit(place, emptyTree(place), [])

/** The files and links that `git ls-tree` lists for these arguments, with paths from the root. */
export function listTree(place: GitPlace, ...args: string[]): { mode: string; id: string; path: string }[] {
  return splitLines(git(place, ['ls-tree', '-z', '--full-tree', ...args]), '\0').flatMap((entry) => {
    const [, mode = '', id, path = ''] = entry.match(/^(\d+) blob (\w+)\t(.*)$/s) ?? []
    return id ? { mode, id, path } : []
  })
}
