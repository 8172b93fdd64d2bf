import { basename, dirname, join } from 'node:path'
import { pathWithin } from '../../fs/files.js'
import {
  BY_PRODUCT_NAME,
  COMPILED_PROGRAM,
  isCache,
  isIgnoredOutput,
  PRECIOUS_NAME,
  TOOL_MARKS,
} from '../../snapshots/file-kinds.js'
import { isTemporary } from '../places.js'
import { statsOf, upwardsFrom } from './disk.js'
import { contentsOf, hasSameBytes } from './file-contents.js'
import type { RepositoryModel } from './git/repository-model.js'
import { isMadeByRun } from './made-by-run.js'
import type { World } from './world.js'

// Whether one file is work: content that would be missed, and that exists nowhere else.

/** Files by which a folder shows that PostgreSQL, MySQL or MongoDB keeps its data there. */
const DATABASE_MARKS = ['PG_VERSION', 'ibdata1', 'WiredTiger']
const CREDENTIALS_FOLDER = /\/\.?(secrets|credentials|ssh|aws|gnupg)\//
const SQLITE = Buffer.from('SQLite format 3\0').toString('hex')

const firstBytesOf = (path: string): string => contentsOf(path, 16)?.start.toString('hex') ?? ''

/** A home folder kept in git ignores nearly everything in it, which makes none of that build output. */
export function keeperOf(world: World, path: string): RepositoryModel | undefined {
  const repository = world.repositoryAt(dirname(path))
  return repository?.root === world.home && repository.work.isIgnored(path) ? undefined : repository
}

export function isBuildOutput(world: World, path: string): boolean {
  const keeper = keeperOf(world, path)
  if (!keeper) return isCache(path)
  const listed = keeper.work.ignoredEntryOf(path)
  if (listed === undefined) return false
  const { toolFolders } = world.disk
  if (!toolFolders.has(listed))
    toolFolders.set(
      listed,
      TOOL_MARKS.some((name) => statsOf(join(listed, name))),
    )
  return (
    isCache(path.slice(keeper.root.length)) ||
    isIgnoredOutput(listed.slice(keeper.root.length)) ||
    Boolean(toolFolders.get(listed))
  )
}

export function isOnlyCopy(world: World, path: string): boolean {
  if (world.disk.hasCopyOf(path)) return false
  const keeper = keeperOf(world, path)
  const change = keeper?.work.changeOf(path)
  if (change?.fresh) return false
  const stats = statsOf(path)
  const isEmpty = stats?.isFile() && stats.size === 0 && !keeper?.work.isChangedByEarlierStep(path)
  if (isEmpty && !(change?.staged && change.unstaged)) return false
  // What is staged survives in the index, but it is uncommitted work all the same.
  if (change && !change.untracked) return !isMadeByRun(world, path)
  if (!stats?.isFile() || isCache(path.slice(keeper?.root.length))) return false
  if (!keeper) return !isTemporary(path) && !isMadeByRun(world, path)
  if (!change && !keeper.work.isIgnored(path)) return keeper.work.hasHiddenEdit(path)
  return (change !== undefined || isIgnoredWork(world, keeper, path, stats.size)) && !isMadeByRun(world, path)
}

/** Databases and credentials always are. Anything else is, unless a build makes it or a snapshot will hold it. */
function isIgnoredWork(world: World, keeper: RepositoryModel, path: string, size: number): boolean {
  const isDatabaseFolder = (folder: string): boolean =>
    folder.length > keeper.root.length && DATABASE_MARKS.some((name) => statsOf(join(folder, name)))
  const isPrecious = (): boolean =>
    CREDENTIALS_FOLDER.test(path.slice(keeper.root.length)) ||
    (size % 512 === 0 && firstBytesOf(path) === SQLITE) ||
    [...upwardsFrom(dirname(path))].some(isDatabaseFolder)
  const isUnsaved = (): boolean =>
    !BY_PRODUCT_NAME.test(path) && world.snapshotSkips(keeper, path, size) && !COMPILED_PROGRAM.test(firstBytesOf(path))
  const isWork = PRECIOUS_NAME.test(basename(path)) || (!isBuildOutput(world, path) && (isPrecious() || isUnsaved()))
  return isWork && !hasTwinHere(world, keeper, path)
}

/** People copy `.env` and the like into each new worktree. */
function hasTwinHere(world: World, keeper: RepositoryModel, path: string): boolean {
  const here = world.repositoryAt(world.cwd)
  if (!here || here === keeper) return false
  const twin = join(here.root, pathWithin(keeper.root, path) ?? '')
  const isKept = !world.disk.isGone(twin) && !world.disk.written.has(twin) && hasSameBytes(path, twin)
  // The run may remove a twin of its own making unasked.
  return isKept && !isMadeByRun(world, twin)
}
