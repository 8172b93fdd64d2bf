import { revisionRange, splitLines } from '../git/run.js'
import { gitignoreMatcher } from '../policy/forbidden-targets.js'
import type { Policy } from '../policy/schema.js'
import { askGit, placeOf } from './git.js'
import { isAtOrUnder, pathWithin } from './paths.js'
import { allTips, idsOf, isTrunk, readRefs } from './refs.js'
import { isUnseen, SKIPPED, type Snapshot } from './snapshot.js'
import { MEGABYTE, type SnapshotStore } from './store.js'

// What the guard may leave to a snapshot.

/** Whether a snapshot would skip a file of that size, wherever it lies. `path` is from the work tree's root. */
export function skipsFile({ snapshots }: Policy): (path: string, size: number) => boolean {
  const isExcluded = gitignoreMatcher(snapshots.exclude)
  return (path, size) => !snapshots.enabled || size > snapshots.file_megabytes * MEGABYTE || isExcluded(path)
}

/** Whether `undo` could bring back all the work at or under these absolute paths. Caches and build output are no work. */
export function holdsPaths(snapshot: Snapshot, paths: readonly string[]): boolean {
  const skipped = [...snapshot.skipped].filter(([, { reason }]) => reason !== SKIPPED.output).map(([path]) => path)
  return paths.every((absolute) => {
    const path = pathWithin(snapshot.workTree, absolute)
    if (path === undefined || /(^|\/)\.git(\/|$)/.test(path)) return false
    // No snapshot holds a git folder.
    if ([...snapshot.repositories.keys(), ...skipped].some((inner) => isAtOrUnder(inner, path))) return false
    const staged = `.git/index/${path}`
    if (skipped.some((inner) => inner.endsWith(staged) || inner.includes(`${staged}/`))) return false
    return snapshot.files.has(path) || !(isUnseen(snapshot, path) || snapshot.skipped.has(`${path}/`))
  })
}

/** Whether `undo` could give these commits of the work tree's own repository a ref again, even after `git gc`. */
export function holdsCommits(
  { store, snapshot }: { store: SnapshotStore; snapshot: Snapshot },
  ids: readonly string[],
): boolean {
  const refs = readRefs(store, snapshot.repositories.get('')?.refs)
  if (!refs || refs.unsaved.some(({ name }) => !isTrunk(store, name))) return false
  const beyond = (known: Set<string>): string[] =>
    splitLines(askGit(placeOf(snapshot.workTree), ['rev-list', '--stdin'], revisionRange(ids, known)))
  if (beyond(idsOf(allTips(refs))).length > 0) return false
  const copied = refs.unsaved.length > 0 ? beyond(idsOf(refs.unsaved)) : ids
  return ids.every((id) => copied.includes(id))
}
