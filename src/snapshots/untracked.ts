import { readdirSync, type Stats } from 'node:fs'
import { basename, dirname } from 'node:path'
import { hasCode } from '../errors.js'
import { addFile, generatedIf, type Search, skip } from './candidates.js'
import { CACHE_NAME, isIgnoredOutput, PRECIOUS_NAME, TOOL_MARKS } from './file-kinds.js'
import { looksGenerated } from './generated.js'
import { type BytePath, onDisk, statsAt } from './paths.js'
import { isSkipped, SKIPPED } from './snapshot.js'
import { requireTime } from './store.js'

// Finds the files behind the untracked and ignored paths that `git status` lists.

export const FOLDER_FILES = 5_000
const SNAPSHOT_FILES = 20_000
/** Within one untracked folder, so that many crowded subfolders cannot hold up every step. */
const NAMES_LOOKED_AT = 25_000

interface Walk {
  namesLeft: number
  isIgnored: boolean
  isGenerated: boolean
  found: { path: BytePath; stats: Stats }[]
}

/** Files come before folders, and output last, which is the order in which room runs out. */
export function addUntracked(search: Search, paths: BytePath[]): void {
  const { snapshot, ignored } = search
  const counts = new Map<BytePath, number>()
  for (const path of paths) counts.set(dirname(path), (counts.get(dirname(path)) ?? 0) + 1)
  const entries = paths.map((path) => {
    const isGenerated = looksGenerated(snapshot.workTree, path, ignored.has(path))
    return { path, isGenerated, rank: Number(isGenerated) * 2 + Number(path.endsWith('/')) }
  })
  for (const { path, isGenerated } of entries.sort((one, other) => one.rank - other.rank)) {
    requireTime(search.store)
    const parent = dirname(path)
    // The files that make a folder crowded are skipped, and not the `.env` among them.
    const isCrowded = (counts.get(parent) ?? 0) > FOLDER_FILES
    if (isCrowded) skip(search, parent === '.' ? '' : `${parent}/`, SKIPPED.tooMany)
    if (isCrowded && !PRECIOUS_NAME.test(basename(path))) continue
    if (path.endsWith('/')) addFolder(search, path, isGenerated)
    else addUntrackedFile(search, path, statsAt(snapshot.workTree, path), isGenerated)
  }
}

function addUntrackedFile(search: Search, path: BytePath, stats: Stats | undefined, isGenerated: boolean): void {
  // After `git rm --cached`, a path is both deleted and untracked.
  const base = search.candidates.get(path)?.base ?? null
  if (stats) addFile(search, path, { stats, base, ...generatedIf(isGenerated && !PRECIOUS_NAME.test(basename(path))) })
}

function addFolder(search: Search, folder: BytePath, isGenerated: boolean): void {
  if (isSkipped(search.snapshot, folder)) return
  const walk: Walk = { namesLeft: NAMES_LOOKED_AT, isIgnored: search.ignored.has(folder), isGenerated, found: [] }
  listFolder(search, folder, walk)
  if (walk.namesLeft < 0 || search.candidates.size + walk.found.length > SNAPSHOT_FILES) {
    skip(search, folder, SKIPPED.tooMany, undefined, isGenerated)
    return
  }
  // Small files first, since they are the likeliest to be somebody's writing.
  for (const { path, stats } of walk.found.sort((one, other) => one.stats.size - other.stats.size))
    addUntrackedFile(search, path, stats, isGenerated)
}

/** A folder that holds too many files is skipped alone, and does not count for its parent. */
function listFolder(search: Search, folder: BytePath, walk: Walk): void {
  const start = walk.found.length
  const reason = search.isExcluded(folder) ? SKIPPED.excluded : collectFiles(search, folder, walk)
  if (!reason) return
  walk.found.length = start
  skip(search, folder, reason, undefined, walk.isGenerated)
}

/** Gives the reason if the folder is to be skipped. */
function collectFiles(search: Search, folder: BytePath, walk: Walk): string | undefined {
  const { workTree, folders } = search.snapshot
  const start = walk.found.length
  let names: string[]
  try {
    names = readdirSync(onDisk(workTree, folder), 'latin1')
  } catch (error) {
    return hasCode(error, 'ENOENT') ? undefined : SKIPPED.unreadable
  }
  if (names.includes('.git')) {
    const reason = search.surveyNested(folder)
    if (reason !== SKIPPED.unreadable) return reason
    // The files of a repository that git cannot open are saved as any others.
    skip(search, `${folder}.git/`, reason)
  }
  // A virtual environment may have any name, ignored or not.
  const marks = search.ignored.has(folder) ? TOOL_MARKS : ['pyvenv.cfg']
  if (marks.some((mark) => names.includes(mark))) return SKIPPED.output
  if (names.length > FOLDER_FILES) return SKIPPED.tooMany
  const mode = (statsAt(workTree, folder)?.mode ?? 0o755) & 0o7777
  if ((mode & 0o005) !== 0o005) folders.set(folder, mode)
  for (const name of names) {
    const path = folder + name
    if (--walk.namesLeft < 0) break
    if (name === '.git' || CACHE_NAME.test(name) || search.ignored.has(path) || search.ignored.has(`${path}/`)) continue
    const stats = statsAt(workTree, path)
    if (!stats) continue
    if (!stats.isDirectory()) walk.found.push({ path, stats })
    else if (walk.isIgnored && walk.isGenerated && isIgnoredOutput(name)) skip(search, `${path}/`, SKIPPED.output)
    else listFolder(search, `${path}/`, walk)
    if (walk.found.length - start > FOLDER_FILES) return SKIPPED.tooMany
  }
  return undefined
}
