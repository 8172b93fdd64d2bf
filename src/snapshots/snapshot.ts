// A snapshot holds what no commit does, so that whatever destroys it, `undo` can bring it back:
//
// - Changed and untracked files, and edits hidden by assume-unchanged or skip-worktree, as exact bytes past every filter.
// - Ignored files that are not caches or build output. A `.env` or a folder of data has no other copy.
// - The index where it differs from HEAD, with every stage of a conflict. `git gc` removes what a reset has unstaged.
// - Branches, stashes, and the commits of theirs that no remote has, which `git gc` removes as well.
// - All of that again for each submodule and nested repository.
//
// A file that equals HEAD is not copied, so the cost follows the changes and not the size of the repository.
// Whatever is too large is skipped by its size, unread, and the snapshot says so.
//
// Taking one only reads the user's repository. Refs there would leak through `push --mirror`, and objects borrowed
// from it would vanish in its `gc`, so the store is a folder of our own.
//
// take.ts makes a snapshot, begin.ts and finish.ts put one on each side of a step, outcome.ts says what the step did,
// plan.ts and apply.ts take it back, and prune.ts keeps the store within its limits.

import * as v from 'valibot'
import { isCache } from './file-kinds.js'
import { type BytePath, foldersAbove } from './paths.js'

export const objectIdSchema = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/))

/** `inGit` marks a blob of the repository, which has yet to pass its filters and has only git's three modes. */
const version = v.object({ id: objectIdSchema, mode: v.number(), inGit: v.optional(v.literal(true)) })
/** What HEAD holds at that path. */
const base = v.nullable(version)

/** What each part of a snapshot holds for one path. */
export const PARTS = {
  /** By folder; '' is the work tree's own. `refs` names a `SavedRefs`, and `merge` the files of a merge in progress. */
  repositories: v.object({
    head: v.nullable(objectIdSchema),
    branch: v.nullable(v.string()),
    refs: objectIdSchema,
    merge: v.optional(v.record(v.string(), objectIdSchema)),
    /** A nested repository whose git folder lies in the work tree, and so goes with it. */
    holdsGitFolder: v.optional(v.literal(true)),
  }),
  /** `now` is null for a deleted file. */
  files: v.object({ now: v.nullable(version), base, generated: v.optional(v.literal(true)) }),
  index: v.object({ entries: v.array(v.object({ id: objectIdSchema, mode: v.number(), stage: v.number() })), base }),
  /** The modes of untracked folders that are not open to all. */
  folders: v.number(),
  /** A folder's path ends in a slash. */
  skipped: v.object({ reason: v.string(), size: v.optional(v.number()), generated: v.optional(v.literal(true)) }),
}

export type Part = keyof typeof PARTS
type Entry<Name extends Part> = v.InferOutput<(typeof PARTS)[Name]>
export type Snapshot = { workTree: string } & { [Name in Part]: Map<BytePath, Entry<Name>> }
export type Version = v.InferOutput<typeof version>
export type RepositoryState = Entry<'repositories'>
export type IndexEntry = Entry<'index'>['entries'][number]

export const SKIPPED = {
  tooLarge: 'too large',
  tooMany: 'too many files',
  noRoom: 'no room in the store',
  excluded: 'excluded by the policy',
  unreadable: 'unreadable',
  worktree: 'another worktree',
  commits: 'commits too large',
  output: 'build output',
} as const

export const GITLINK = 0o160000
export const isLink = (mode: number): boolean => (mode & 0o170000) === 0o120000

export function emptySnapshot(workTree: string): Snapshot {
  const [repositories, files, index, folders, skipped] = [new Map(), new Map(), new Map(), new Map(), new Map()]
  return { workTree, repositories, files, index, folders, skipped }
}

export function isSameVersion(one: Version | null, other: Version | null): boolean {
  if (!one || !other) return one === other
  if (one.id !== other.id || isLink(one.mode) !== isLink(other.mode)) return false
  return isLink(one.mode) || ((one.mode ^ other.mode) & (one.inGit || other.inGit ? 0o100 : 0o7777)) === 0
}

export function isSkipped({ skipped }: Pick<Snapshot, 'skipped'>, path: BytePath): boolean {
  return skipped.size > 0 && ['', ...foldersAbove(path), path].some((place) => skipped.has(place))
}

/** Whether the snapshot did not look at this path, so that its absence from it means nothing. */
export function isUnseen(snapshot: Pick<Snapshot, 'skipped'>, path: BytePath): boolean {
  return isCache(path) || isSkipped(snapshot, path)
}

/** The folder of the innermost repository that holds a path. */
export function repositoryOf(path: BytePath, ...snapshots: Snapshot[]): BytePath {
  return foldersAbove(path).findLast((folder) => snapshots.some(({ repositories }) => repositories.has(folder))) ?? ''
}
