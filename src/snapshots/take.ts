import { constants, existsSync, openSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { attempt, hasCode } from '../errors.js'
import { closing, readPart } from '../fs/files.js'
import { readBlobs } from '../git/objects.js'
import type { GitPlace } from '../git/run.js'
import type { Candidates } from './candidates.js'
import { gitFoldersOf, placeOf } from './git.js'
import { type HashName, hashOf, hasObject, putObject } from './objects.js'
import { type Pages, writePages } from './pages.js'
import { type BytePath, onDisk, statsAt } from './paths.js'
import { isTrunk, saveRefs } from './refs.js'
import { GITLINK, type RepositoryState, repositoryOf, SKIPPED, type Snapshot } from './snapshot.js'
import { StatCache } from './stat-cache.js'
import { MEGABYTE, requireTime, type SnapshotStore, withStoreLock } from './store.js'
import { survey } from './survey.js'

/** Without these, a conflict that was brought back would be committed with one parent. */
export const MERGE_FILES = ['MERGE_MSG', 'MERGE_MODE', 'MERGE_HEAD']

export interface Taken {
  snapshot: Snapshot
  pages: Pages
}

/** Saves a worktree. `keep` runs while the store is locked, and must record the pages that are to outlive pruning. */
export function takeSnapshot<Result>(
  store: SnapshotStore,
  workTree: string,
  named: Iterable<BytePath>,
  keep: (taken: Taken) => Result,
): Result {
  const cache = new StatCache(store, workTree)
  const found = survey(store, cache, workTree, named)
  return withStoreLock(store, () => {
    saveContent(store, cache, found)
    return keep({ snapshot: found.snapshot, pages: writePages(store, found.snapshot) })
  })
}

function saveContent(store: SnapshotStore, cache: StatCache, found: Candidates): void {
  const { workTree } = found.snapshot
  try {
    saveFiles(store, cache, found)
    saveRepositories(store, cache, found)
  } catch (error) {
    // The next attempt goes on from here.
    cache.save(workTree, false)
    throw error
  }
  cache.save(workTree, true)
}

function saveFiles(store: SnapshotStore, cache: StatCache, { snapshot, candidates, statuses }: Candidates): void {
  const hash = hashOf(statuses.get('')?.head)
  for (const [path, { stats, base, ...flags }] of candidates) {
    requireTime(store)
    const saved = stats ? saveFile(store, cache, snapshot.workTree, path, stats, hash) : null
    if (saved === undefined) {
      snapshot.skipped.set(path, { reason: SKIPPED.unreadable })
      continue
    }
    const now = stats && saved ? { id: saved, mode: stats.mode } : null
    snapshot.files.set(path, { now, base: base === 'itself' ? now : base, ...flags })
  }
}

/** The object's id. Null if the file has gone meanwhile, and undefined if it cannot be read. */
function saveFile(
  store: SnapshotStore,
  cache: StatCache,
  workTree: string,
  path: BytePath,
  stats: Stats,
  hash: HashName,
): string | null | undefined {
  const stamp = cache.stampOf(stats)
  const known = cache.get(`file ${path}`, stamp)
  if (known && hashOf(known) === hash && hasObject(store, known)) return known
  let content: Buffer
  try {
    content = readEntry(workTree, path, stats)
  } catch (error) {
    return hasCode(error, 'ENOENT') ? null : undefined
  }
  return cache.set(`file ${path}`, stamp, putObject(store, content, hash))
}

/** A file's bytes or a link's target. If something else has taken its place, this neither follows it nor waits. */
export function readEntry(workTree: string, path: BytePath, stats: Stats, firstBytes?: number): Buffer {
  if (stats.isSymbolicLink()) return readlinkSync(onDisk(workTree, path), 'buffer')
  const descriptor = openSync(onDisk(workTree, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  return closing(descriptor, (file) => (firstBytes === undefined ? readFileSync(file) : readPart(file, firstBytes)))
}

/** Undefined for what cannot be read, or is neither a file nor a link. */
export function contentOf(workTree: string, path: BytePath, stats: Stats, firstBytes?: number): Buffer | undefined {
  return stats.isFile() || stats.isSymbolicLink()
    ? attempt(() => readEntry(workTree, path, stats, firstBytes))
    : undefined
}

function saveRepositories(store: SnapshotStore, cache: StatCache, { snapshot, statuses }: Candidates): void {
  for (const [folder, status] of statuses) {
    const place = placeOf(snapshot.workTree, folder)
    const { id, unsaved } = saveRefs(store, cache, place, folder, status)
    for (const name of unsaved)
      if (!isTrunk(store, name)) snapshot.skipped.set(`${folder}.git/${name}`, { reason: SKIPPED.commits })
    snapshot.repositories.set(folder, {
      head: status.head,
      branch: status.branch,
      refs: id,
      ...saveMerge(store, place),
      ...(folder && statsAt(snapshot.workTree, `${folder}.git`)?.isDirectory() ? { holdsGitFolder: true } : {}),
    })
  }
  for (const folder of statuses.keys()) saveIndex(store, snapshot, folder)
}

function saveMerge(store: SnapshotStore, place: GitPlace): Pick<RepositoryState, 'merge'> {
  const { gitDir } = gitFoldersOf(place)
  if (!existsSync(`${gitDir}/MERGE_HEAD`)) return {}
  const present = MERGE_FILES.filter((name) => existsSync(`${gitDir}/${name}`))
  return {
    merge: Object.fromEntries(present.map((name) => [name, putObject(store, readFileSync(`${gitDir}/${name}`))])),
  }
}

/** What is staged is nearly always the file itself, and so saved already. */
function saveIndex(store: SnapshotStore, snapshot: Snapshot, folder: BytePath): void {
  const missing = [...snapshot.index]
    .filter(([path]) => repositoryOf(path, snapshot) === folder)
    .flatMap(([path, { entries }]) => entries.map((entry) => ({ path, ...entry })))
    .filter(({ path, id, mode }) => mode !== GITLINK && !snapshot.skipped.has(path) && !hasObject(store, id))
  const limit = store.policy.snapshots.file_megabytes * MEGABYTE
  const ids = missing.map(({ id }) => id)
  for (const [id, content] of readBlobs(placeOf(snapshot.workTree, folder), ids, limit)) {
    requireTime(store)
    putObject(store, content, hashOf(id))
  }
  for (const { path } of missing.filter(({ id }) => !hasObject(store, id)))
    snapshot.skipped.set(`${folder}.git/index/${path.slice(folder.length)}`, { reason: SKIPPED.tooLarge })
}
