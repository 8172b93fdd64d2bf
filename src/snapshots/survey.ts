import { existsSync, statSync } from 'node:fs'
import { basename, join, parse } from 'node:path'
import { UserError } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import { system } from '../fs/system.js'
import { GitTimeoutError } from '../git/run.js'
import { gitignoreMatcher } from '../policy/forbidden-targets.js'
import { addFile, type Candidates, generatedIf, type Search, skip } from './candidates.js'
import { CACHE_NAME, isCache, isIgnoredOutput, SCRATCH_FOLDER } from './file-kinds.js'
import { gitFoldersOf, gitVersion, placeOf, readStatus, readUnwatched } from './git.js'
import { type BytePath, foldersAbove, obstacleAbove, pathWithin, statsAt, toText } from './paths.js'
import { emptySnapshot, isUnseen, SKIPPED, type Snapshot, type Version } from './snapshot.js'
import type { StatCache } from './stat-cache.js'
import { MEGABYTE, requireTime, type SnapshotStore } from './store.js'
import { addUntracked } from './untracked.js'

// Decides what a snapshot will hold from names and sizes alone. It reads no file and writes nothing.

const NESTED_REPOSITORIES = 50

/** `named` are paths to save even if git calls them unchanged or they lie in a folder that is skipped. */
export function survey(
  store: SnapshotStore,
  cache: StatCache,
  workTree: string,
  named: Iterable<BytePath>,
): Candidates {
  const refusal = whyNotAWorkTree(workTree)
  if (refusal) throw new UserError(refusal)
  const { exclude, total_megabytes } = store.policy.snapshots
  const matches = exclude.length > 0 ? gitignoreMatcher(exclude) : undefined
  const search: Search = {
    snapshot: emptySnapshot(workTree),
    candidates: new Map(),
    statuses: new Map(),
    store,
    cache,
    ignored: new Set(),
    isExcluded: (path) => matches?.(toText(path)) ?? false,
    surveyNested: (folder) => surveyNested(search, folder),
    room: (total_megabytes * MEGABYTE) / 2,
  }
  // A step may have removed the whole worktree.
  const isRepository = existsSync(join(workTree, '.git'))
  if (isRepository) surveyRepository(search, '')
  for (const path of named) addNamed(search, path, isRepository)
  return search
}

export function whyNotAWorkTree(workTree: string): string | undefined {
  const holdsHome = pathWithin(workTree, realPathOf(process.env.HOME || system().homedir())) !== undefined
  if (!holdsHome && parse(workTree).root !== workTree) return undefined
  return 'this work tree holds the home folder, which is too large and too private to copy'
}

function addNamed(search: Search, path: BytePath, isRepository: boolean): void {
  const { snapshot, candidates } = search
  if (candidates.has(path) || /(^|\/)\.git(\/|$)/.test(path)) return
  const stats = obstacleAbove(snapshot.workTree, path) ? undefined : statsAt(snapshot.workTree, path)
  const isOutside = !isRepository || isUnseen(snapshot, path)
  if (!stats || stats.isDirectory()) {
    // Where nothing else was looked at, that a file is missing must be said.
    if (isUnseen(snapshot, path) && !snapshot.skipped.has(path)) addFile(search, path, { stats: undefined, base: null })
  } else if (isOutside) addFile(search, path, { stats, base: null, ...generatedIf(isOutput(snapshot, path)) })
  else addFile(search, path, { stats, base: 'itself' })
}

function isOutput({ skipped }: Snapshot, path: BytePath): boolean {
  return isCache(path) || [...foldersAbove(path), path].some((place) => skipped.get(place)?.reason === SKIPPED.output)
}

/** Tracked work comes first and ignored files last, which is the order in which room runs out. */
function surveyRepository(search: Search, folder: BytePath): void {
  const { snapshot } = search
  const status = readStatus(placeOf(snapshot.workTree, folder), folder !== '')
  search.statuses.set(folder, status)
  const folders: BytePath[] = []
  const addTracked = (path: BytePath, base: Version | null, isDeleted: boolean): void => {
    const stats = statsAt(snapshot.workTree, path)
    // Git lists neither a submodule nor a folder that took a file's place as untracked.
    if (stats?.isDirectory() && !obstacleAbove(snapshot.workTree, path)) folders.push(`${path}/`)
    const file = isDeleted || stats?.isDirectory() ? undefined : stats
    if (file || base) addFile(search, path, { stats: file, base })
  }
  for (const { path, base, isDeleted, staged } of status.changed) {
    if (staged && !search.isExcluded(folder + path)) snapshot.index.set(folder + path, { entries: staged, base })
    addTracked(folder + path, base, isDeleted)
  }
  for (const entry of unwatchedIn(search, folder)) {
    const [, mode, id] = entry.split(' ')
    const path = folder + entry.slice(entry.indexOf('\t') + 1)
    const listed = search.candidates.get(path)
    if (!listed) addTracked(path, gitVersion(mode, id), false)
  }
  for (const path of status.unreadable) skip(search, folder + path, SKIPPED.unreadable)
  for (const path of status.ignored) search.ignored.add(folder + path)
  const work = status.ignored.filter((path) => {
    if (!isIgnoredOutput(path) || (SCRATCH_FOLDER.test(path) && !isCache(path))) return true
    if (!isCache(path)) skip(search, folder + path, SKIPPED.output)
    return false
  })
  // Git lists a path inside a folder only if that folder has tracked files, and then it is no cache whatever its name.
  const untracked = status.untracked.filter((path) => !CACHE_NAME.test(basename(path)))
  const others = [...untracked, ...work].map((path) => folder + path)
  addUntracked(search, [...new Set([...folders, ...others])])
}

function unwatchedIn({ snapshot, cache }: Search, folder: BytePath): string[] {
  const place = placeOf(snapshot.workTree, folder)
  const { gitDir } = gitFoldersOf(place)
  const stamp = cache.stampOf(statSync(join(gitDir, 'index'), { throwIfNoEntry: false }))
  const known = cache.get(`index ${folder}`, stamp)
  if (known !== undefined) return JSON.parse(known)
  // A sparse checkout flags every file that it leaves out. Anywhere else, a flagged file that is missing was deleted.
  const isSparse = existsSync(join(gitDir, 'info/sparse-checkout'))
  const isLeftOut = (entry: string): boolean =>
    isSparse && /^s/i.test(entry) && !statsAt(snapshot.workTree, folder + entry.slice(entry.indexOf('\t') + 1))
  const entries = readUnwatched(place).filter((entry) => !isLeftOut(entry))
  cache.set(`index ${folder}`, stamp, JSON.stringify(entries))
  return entries
}

/** One broken repository must not cost the rest of the snapshot. */
function surveyNested(search: Search, folder: BytePath): string | undefined {
  if (search.statuses.has(folder)) return undefined
  if (search.statuses.size > NESTED_REPOSITORIES) return SKIPPED.tooMany
  try {
    // Its own steps save it, and its changes are not this step's doing.
    const { commonDir } = gitFoldersOf(placeOf(search.snapshot.workTree, folder))
    if (realPathOf(commonDir) === realPathOf(search.store.repository.commonDir)) return SKIPPED.worktree
    surveyRepository(search, folder)
    return undefined
  } catch (error) {
    if (error instanceof GitTimeoutError) throw error
    requireTime(search.store)
    return SKIPPED.unreadable
  }
}
