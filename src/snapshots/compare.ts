import { emptyTree } from '../git/objects.js'
import { GitError, GitTimeoutError } from '../git/run.js'
import { askGit, placeOf, readRawDiff, type TreeChange } from './git.js'
import type { BytePath } from './paths.js'
import { type IndexEntry, isSameVersion, isUnseen, repositoryOf, type Snapshot, type Version } from './snapshot.js'

/** Null where there is no file, and 'unsaved' where the snapshot skipped whatever is there. */
export type PathContent = Version | null | 'unsaved'

export interface PathChange {
  path: BytePath
  before: PathContent
  after: PathContent
  /** What HEAD held before. */
  base: Version | null
  /** Whether that side equals its HEAD. */
  wasClean: boolean
  isClean: boolean
}

export interface IndexChange {
  path: BytePath
  before: IndexEntry[]
  after: IndexEntry[]
  base: Version | null
}

export interface Comparison {
  before: Snapshot
  after: Snapshot
  /** Also those that differ only because HEAD has moved. */
  files: PathChange[]
  /** Only paths that had something staged before. */
  index: IndexChange[]
}

export const versionIn = (content: PathContent): Version | null => (content === 'unsaved' ? null : content)

export function isSameContent(one: PathContent, other: PathContent): boolean {
  return one === 'unsaved' || other === 'unsaved' ? one === other : isSameVersion(one, other)
}

export function isSameEntries(one: IndexEntry[], other: IndexEntry[]): boolean {
  const text = (entries: IndexEntry[]): string => entries.map(({ mode, id, stage }) => [mode, id, stage]).join()
  return text(one) === text(other)
}

/** What a checkout or a pull changes is held by commits on both sides, and is none of a snapshot's business. */
export function uncommittedChanges({ files }: Comparison): PathChange[] {
  return files.filter(({ wasClean, isClean }) => !(wasClean && isClean))
}

/** Starts git only where HEAD has moved. */
export function compare(before: Snapshot, after: Snapshot): Comparison {
  const moved = changesOfHead(before, after)
  const committed = (side: 'before' | 'after', path: BytePath): Version | null => {
    const [own, other] = side === 'before' ? [before, after] : [after, before]
    const row = own.files.get(path) ?? own.index.get(path)
    if (row) return row.base
    if (!own.repositories.has(repositoryOf(path, before, after))) return null
    const change = moved.get(path)
    return change ? change[side] : ((other.files.get(path) ?? other.index.get(path))?.base ?? null)
  }
  const content = (snapshot: Snapshot, path: BytePath, base: Version | null): PathContent => {
    const file = snapshot.files.get(path)
    if (file) return file.now
    if (snapshot.skipped.has(path)) return 'unsaved'
    return base ?? (isUnseen(snapshot, path) ? 'unsaved' : null)
  }
  const files: PathChange[] = []
  for (const path of [...new Set([...before.files.keys(), ...after.files.keys(), ...moved.keys()])].sort()) {
    const [base, newBase] = [committed('before', path), committed('after', path)]
    const [old, now] = [content(before, path, base), content(after, path, newBase)]
    if (isSameContent(old, now)) continue
    files.push({
      path,
      before: old,
      after: now,
      base,
      wasClean: isSameContent(old, base),
      isClean: isSameContent(now, newBase),
    })
  }
  const index = [...before.index].flatMap(([path, { entries, base }]): IndexChange[] => {
    const head = moved.has(path) ? moved.get(path)?.after : base
    const now = after.index.get(path)?.entries ?? (head ? [{ id: head.id, mode: head.mode, stage: 0 }] : [])
    return isSameEntries(entries, now) ? [] : [{ path, before: entries, after: now, base }]
  })
  return { before, after, files, index }
}

function changesOfHead(before: Snapshot, after: Snapshot): Map<BytePath, TreeChange> {
  const all = new Map<BytePath, TreeChange>()
  for (const [folder, { head: old }] of before.repositories) {
    const now = after.repositories.get(folder)?.head
    if (now === undefined || now === old) continue
    const place = placeOf(after.workTree, folder)
    const changes = new Map<BytePath, TreeChange>()
    const trees = [old ?? emptyTree(place), now ?? emptyTree(place)]
    readRawDiff(unlessGone(() => askGit(place, ['diff-tree', '-r', '-z', ...trees]))?.split('\0') ?? [], 0, changes)
    for (const [path, change] of changes) all.set(folder + path, change)
  }
  return all
}

/** For a question about commits that may have been pruned since, or whose repository has been removed. */
export function unlessGone<Result>(ask: () => Result): Result | undefined {
  try {
    return ask()
  } catch (error) {
    const isGone =
      error instanceof GitError || (error instanceof Error && error.message.startsWith('There is no folder'))
    if (isGone && !(error instanceof GitTimeoutError)) return undefined
    throw error
  }
}
