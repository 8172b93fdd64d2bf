import { join } from 'node:path'
import * as v from 'valibot'
import { namesIn, readIfPresent } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { parseJson } from '../state/store.js'
import { checksum } from '../text/checksum.js'
import { type Comparison, uncommittedChanges, versionIn } from './compare.js'
import { MOVING_COMMAND } from './moved-out.js'
import { type BytePath, statsAt, toText } from './paths.js'
import type { RefChanges } from './ref-changes.js'
import { isUnseen } from './snapshot.js'
import { type SnapshotStore, snapshotFolderOf, writeStoreFile } from './store.js'

// What an agent run has made, by whichever program: files whose whole uncommitted content is its own, and commits.

const COMMITS_KEPT = 1_000
/** A file's clock may lag the system's by a tick. */
const CLOCK_LAG_MS = 20

const ownFile = v.object({ id: v.string(), size: v.number(), mtimeMs: v.number() })
const edit = v.object({ found: v.string(), id: v.string() })
const recordSchema = v.object({
  session: v.string(),
  workTree: v.string(),
  files: v.array(v.tuple([v.string(), ownFile])),
  edits: v.array(v.tuple([v.string(), edit])),
  commits: v.array(v.string()),
})

export interface OwnWork {
  /** `id` is empty for what no snapshot holds: a skipped file or folder, or the `.git` of a nested repository. */
  files: Map<BytePath, v.InferOutput<typeof ownFile>>
  /** Other people's uncommitted files that it has edited: as it found each, and as it left it. */
  edits: Map<BytePath, v.InferOutput<typeof edit>>
  commits: Set<string>
}

function recordsOf(folder: string, session: string): v.InferOutput<typeof recordSchema>[] {
  const run = `runs/${checksum(session)}`
  return namesIn(join(folder, run))
    .flatMap((name) => parseJson(readIfPresent(join(folder, run, name))?.toString() ?? '', recordSchema) ?? [])
    .filter((record) => record.session === session)
}

export function readOwnWork({ folder }: SnapshotStore, workTree: string, session: string | undefined): OwnWork {
  const records = session ? recordsOf(folder, session) : []
  const here = records.find((record) => record.workTree === workTree)
  return {
    files: new Map(here?.files),
    edits: new Map(here?.edits),
    commits: new Set(records.flatMap(({ commits }) => commits)),
  }
}

/**
 * The absolute paths that this run may remove or revert at no cost to anyone else, unchanged since it wrote them,
 * and the commits and stashes that hold nothing but its work.
 */
export function madeByRun(repository: Repository, session: string): Record<'files' | 'commits', Set<string>> {
  const records = recordsOf(snapshotFolderOf(repository), session)
  const paths = records.flatMap(({ workTree, files }) =>
    files.flatMap(([path, { size, mtimeMs }]) => {
      const stats = statsAt(workTree, path)
      // Anybody may since have put a file into a skipped folder.
      if (path.endsWith('/')) return []
      const isUnchanged = stats?.isDirectory() || (stats?.size === size && stats.mtimeMs === mtimeMs)
      return isUnchanged ? [join(workTree, toText(path))] : []
    }),
  )
  return { files: new Set(paths), commits: new Set(records.flatMap(({ commits }) => commits)) }
}

export interface Authorship {
  session: string
  startedAt: number
  command: string
  comparison: Comparison
  refs: RefChanges[]
  /** Paths that took in content from elsewhere. */
  inherited: Set<BytePath>
}

export function updateOwnWork(store: SnapshotStore, own: OwnWork, step: Authorship): void {
  const { session, comparison, refs, inherited } = step
  const { before, after } = comparison
  const ownBefore = new Map(own.files)
  const ownTimes = new Set([...ownBefore.values()].map(({ mtimeMs }) => mtimeMs))
  const claim = (path: BytePath, id: string): void => {
    const stats = statsAt(after.workTree, path)
    const isNew = (time: number): boolean => time >= step.startedAt - CLOCK_LAG_MS
    // What was moved here from outside keeps its older time. So does what `tar` or `cp -p` makes, but it was born now.
    // A move from another disk looks the same, and only the command can tell.
    const isCopy = stats && id !== '' && isNew(stats.birthtimeMs) && !MOVING_COMMAND.test(step.command)
    if (stats && (isNew(stats.mtimeMs) || isCopy || ownTimes.has(stats.mtimeMs)))
      own.files.set(path, { id, size: stats.size, mtimeMs: stats.mtimeMs })
  }
  const isOwn = (path: BytePath): boolean =>
    ownBefore.has(path) && ownBefore.get(path)?.id === (before.files.get(path)?.now?.id ?? '')
  // A popped stash or a reset brings content that this run may never have seen.
  const unpacked = refs.some(({ stranded }) => stranded.some(({ id }) => !own.commits.has(id)))
  for (const { path, before: old, after: now, wasClean, isClean } of uncommittedChanges(comparison)) {
    const [from, to, last] = [versionIn(old)?.id, versionIn(now)?.id, own.edits.get(path)]
    if (from && to && !wasClean && !isClean && !isOwn(path))
      own.edits.set(path, { found: last?.id === from ? last.found : from, id: to })
    else own.edits.delete(path)
    own.files.delete(path)
    const isMade = (wasClean && !unpacked) || (versionIn(old) && isOwn(path))
    if (isMade && !isClean && now && !inherited.has(path)) claim(path, versionIn(now)?.id ?? '')
  }
  for (const path of inherited) own.files.delete(path)
  const lostSkipped = [...before.skipped.keys()].some((path) => !after.skipped.has(path) && !ownBefore.has(path))
  for (const path of after.skipped.keys()) {
    const isNew = !isUnseen(before, path) && ![...before.files.keys()].some((saved) => saved.startsWith(path))
    if (isNew && !lostSkipped) claim(path, '')
  }
  const hasMovedRepository = [...before.repositories.keys()].some((folder) => !after.repositories.has(folder))
  for (const folder of after.repositories.keys())
    if (!before.repositories.has(folder) && !isUnseen(before, folder) && !hasMovedRepository) claim(`${folder}.git`, '')
  for (const [path, { id }] of own.files)
    if (id ? after.files.get(path)?.now?.id !== id : !statsAt(after.workTree, path)) own.files.delete(path)

  // A commit or a stash is the run's own only if all the work in it was.
  for (const { folder, commits, after: saved } of refs) {
    for (const { id, files, parents } of commits.toReversed()) {
      const isStash = saved.stashes.some((stash) => stash.id === id)
      const holdsOthers = [...files.keys()].some((path) => before.files.has(folder + path) && !isOwn(folder + path))
      if (!holdsOthers && !unpacked && (!isStash || parents.slice(1).every((parent) => own.commits.has(parent))))
        own.commits.add(id)
    }
  }
  const record = {
    session,
    workTree: after.workTree,
    files: [...own.files],
    edits: [...own.edits],
    commits: [...own.commits].slice(-COMMITS_KEPT),
  }
  writeStoreFile(store, `runs/${checksum(session)}/${checksum(after.workTree)}`, JSON.stringify(record))
}
