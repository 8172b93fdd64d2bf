import { existsSync, readdirSync, type Stats, statSync } from 'node:fs'
import { dirname, join, parse } from 'node:path'
import { hasCode, UserError } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import { system } from '../fs/system.js'
import { GitTimeoutError } from '../git/run.js'
import { gitignoreMatcher } from '../policy/forbidden-targets.js'
import { CACHE_NAME, isCache, isIgnoredOutput } from './file-kinds.js'
import { gitFoldersOf, gitVersion, placeOf, readStatus, readUnwatched, type WorkTreeStatus } from './git.js'
import { type BytePath, obstacleAbove, onDisk, pathWithin, statsAt, toText } from './paths.js'
import { emptySnapshot, isUnseen, SKIPPED, type Snapshot, type Version } from './snapshot.js'
import type { StatCache } from './stat-cache.js'
import { MEGABYTE, requireTime, type SnapshotStore, spaceFor } from './store.js'

// Decides what a snapshot will hold from names and sizes alone. It reads no file and writes nothing.

export const FOLDER_FILES = 5_000
const SNAPSHOT_FILES = 20_000
/** Within one untracked folder, so that many crowded subfolders cannot hold up every step. */
const NAMES_LOOKED_AT = 25_000
const NESTED_REPOSITORIES = 50

export interface Candidate {
  /** Undefined for a deleted file. */
  stats: Stats | undefined
  /** 'itself' for a file that git calls unchanged. */
  base: Version | null | 'itself'
  generated?: true
}

export interface Survey {
  /** With its `index`, `folders` and `skipped` filled in. */
  snapshot: Snapshot
  candidates: Map<BytePath, Candidate>
  statuses: Map<BytePath, WorkTreeStatus>
}

interface Search extends Survey {
  store: SnapshotStore
  cache: StatCache
  ignored: Set<BytePath>
  isExcluded(path: BytePath): boolean
  /** What is left of one snapshot's share of the store. */
  room: number
}

/** `named` are paths to save even if git calls them unchanged or they lie in a folder that is skipped. */
export function survey(store: SnapshotStore, cache: StatCache, workTree: string, named: Iterable<BytePath>): Survey {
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
    room: (total_megabytes * MEGABYTE) / 2,
  }
  // A step may have removed the whole worktree.
  const isRepository = existsSync(join(workTree, '.git'))
  if (isRepository) surveyRepository(search, '')
  for (const path of named) {
    const stats = search.candidates.has(path) || obstacleAbove(workTree, path) ? undefined : statsAt(workTree, path)
    if (!stats || stats.isDirectory() || /(^|\/)\.git(\/|$)/.test(path)) continue
    const isOutside = !isRepository || isUnseen(search.snapshot, path)
    addFile(
      search,
      path,
      isOutside ? { stats, base: null, ...generatedIf(isOutput(search, path)) } : { stats, base: 'itself' },
    )
  }
  return search
}

export function whyNotAWorkTree(workTree: string): string | undefined {
  const holdsHome = pathWithin(workTree, realPathOf(process.env.HOME || system().homedir())) !== undefined
  if (!holdsHome && parse(workTree).root !== workTree) return undefined
  return 'this work tree holds the home folder, which is too large and too private to copy'
}

const generatedIf = (is: boolean): { generated?: true } => (is ? { generated: true } : {})

function isOutput({ snapshot }: Search, path: BytePath): boolean {
  const outputs = [...snapshot.skipped].filter(([, { reason }]) => reason === SKIPPED.output)
  return isCache(path) || outputs.some(([place]) => path.startsWith(place))
}

function skip({ snapshot }: Search, path: BytePath, reason: string, size?: number): void {
  snapshot.skipped.set(path, size === undefined ? { reason } : { reason, size })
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
    if (!isIgnoredOutput(path)) return true
    if (!isCache(path)) skip(search, folder + path, SKIPPED.output)
    return false
  })
  const others = [...status.untracked, ...work].filter((path) => !isCache(path)).map((path) => folder + path)
  addUntracked(search, [...new Set([...folders, ...others])])
}

function unwatchedIn({ snapshot, cache }: Search, folder: BytePath): string[] {
  const place = placeOf(snapshot.workTree, folder)
  const stamp = cache.stampOf(statSync(join(gitFoldersOf(place).gitDir, 'index'), { throwIfNoEntry: false }))
  const known = cache.get(`index ${folder}`, stamp)
  if (known !== undefined) return JSON.parse(known)
  // A sparse checkout flags every file that it leaves out.
  const isLeftOut = (entry: string): boolean =>
    /^s/i.test(entry) && !statsAt(snapshot.workTree, folder + entry.slice(entry.indexOf('\t') + 1))
  const entries = readUnwatched(place).filter((entry) => !isLeftOut(entry))
  cache.set(`index ${folder}`, stamp, JSON.stringify(entries))
  return entries
}

function addUntracked(search: Search, paths: BytePath[]): void {
  const counts = new Map<BytePath, number>()
  for (const path of paths) counts.set(dirname(path), (counts.get(dirname(path)) ?? 0) + 1)
  const files = paths.filter((path) => !path.endsWith('/'))
  for (const path of [...files, ...paths.filter((path) => path.endsWith('/'))]) {
    requireTime(search.store)
    const parent = dirname(path)
    if ((counts.get(parent) ?? 0) > FOLDER_FILES) skip(search, parent === '.' ? '' : `${parent}/`, SKIPPED.tooMany)
    else if (path.endsWith('/')) addFolder(search, path)
    else if (!isUnseen(search.snapshot, path)) addUntrackedFile(search, path, statsAt(search.snapshot.workTree, path))
  }
}

function addUntrackedFile(search: Search, path: BytePath, stats: Stats | undefined, isGenerated = false): void {
  // After `git rm --cached`, a path is both deleted and untracked.
  const base = search.candidates.get(path)?.base ?? null
  if (stats) addFile(search, path, { stats, base, ...generatedIf(isGenerated) })
}

function addFile(search: Search, path: BytePath, candidate: Candidate): void {
  const { stats } = candidate
  if (stats && !stats.isFile() && !stats.isSymbolicLink()) return
  const size = stats?.size ?? 0
  let reason: string | undefined
  if (search.isExcluded(path)) reason = SKIPPED.excluded
  else if (size > search.store.policy.snapshots.file_megabytes * MEGABYTE) reason = SKIPPED.tooLarge
  else if (spaceFor(size) > search.room) reason = SKIPPED.noRoom
  if (reason) {
    search.candidates.delete(path)
    skip(search, path, reason, stats?.size)
    return
  }
  search.room -= spaceFor(size)
  search.candidates.set(path, candidate)
}

function addFolder(search: Search, folder: BytePath): void {
  const { workTree } = search.snapshot
  const budget = { names: NAMES_LOOKED_AT }
  const paths = isUnseen(search.snapshot, folder) ? [] : listFolder(search, folder, budget)
  if (budget.names < 0 || search.candidates.size + paths.length > SNAPSHOT_FILES) {
    skip(search, folder, SKIPPED.tooMany)
    return
  }
  const files = paths.map((path) => ({ path, stats: statsAt(workTree, path) }))
  // Small files first, since they are the likeliest to be somebody's writing.
  files.sort((one, other) => (one.stats?.size ?? 0) - (other.stats?.size ?? 0))
  const isGenerated = isIgnoredOutput(folder)
  for (const { path, stats } of files) addUntrackedFile(search, path, stats, isGenerated)
}

/** The files in an untracked folder. One that holds too many is skipped alone, and does not count for its parent. */
function listFolder(search: Search, folder: BytePath, budget: { names: number }): BytePath[] {
  const { workTree, folders } = search.snapshot
  const skipped = (reason: string): BytePath[] => {
    skip(search, folder, reason)
    return []
  }
  if (search.isExcluded(folder)) return skipped(SKIPPED.excluded)
  let names: string[]
  try {
    names = readdirSync(onDisk(workTree, folder), 'latin1')
  } catch (error) {
    return hasCode(error, 'ENOENT') ? [] : skipped(SKIPPED.unreadable)
  }
  if (names.includes('.git')) {
    const reason = surveyNested(search, folder)
    return reason ? skipped(reason) : []
  }
  // A virtual environment may have any name.
  if (names.includes('pyvenv.cfg')) return skipped(SKIPPED.output)
  if (names.length > FOLDER_FILES) return skipped(SKIPPED.tooMany)
  const mode = (statsAt(workTree, folder)?.mode ?? 0o755) & 0o7777
  if ((mode & 0o005) !== 0o005) folders.set(folder, mode)
  const files: BytePath[] = []
  for (const name of names) {
    const path = folder + name
    if (--budget.names < 0) return []
    if (CACHE_NAME.test(name) || search.ignored.has(path) || search.ignored.has(`${path}/`)) continue
    if (statsAt(workTree, path)?.isDirectory()) files.push(...listFolder(search, `${path}/`, budget))
    else files.push(path)
    if (files.length > FOLDER_FILES) return skipped(SKIPPED.tooMany)
  }
  return files
}

/** Gives the reason if it is skipped. One broken repository must not cost the rest of the snapshot. */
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
