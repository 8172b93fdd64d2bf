import { basename, dirname, join } from 'node:path'
import { isCache, PRECIOUS_NAME } from '../../snapshots/file-kinds.js'
import { isTemporary } from '../places.js'
import { entriesOf, isBareRepository, statsOf } from './disk.js'
import type { RepositoryModel } from './git/repository-model.js'
import { type LostFile, wholeFiles } from './lost-work.js'
import type { World } from './world.js'

/** Counting goes on a little past the policy's limit, so that a confirmed removal cannot later grow unseen. */
const COUNTED_PAST_LIMIT = 5_000
/** How many folders of one build folder are searched for a repository, nearest first. */
const FOLDERS_SEARCHED = 2_000

/** What lies at some paths. */
export interface Survey {
  /** Ignored files and caches are not counted. */
  files: number
  countIsPartial: boolean
  /** The folders that hold a `.git`, and bare repositories. */
  repositories: string[]
  lost: LostFile[]
  /** The files of the project itself, which its policy may forbid removing. */
  inProject: string[]
}

/** A home folder kept in git ignores nearly everything in it, which makes none of that build output. */
function keeperOf(world: World, path: string): RepositoryModel | undefined {
  const repository = world.repositoryAt(dirname(path))
  return repository?.root === world.home && repository.work.isIgnored(path) ? undefined : repository
}

export function isBuildOutput(world: World, path: string): boolean {
  const repository = keeperOf(world, path)
  return repository ? repository.work.isIgnored(path) : isCache(path)
}

export function repositoriesIn(folder: string): string[] {
  const found: string[] = []
  const queue = [folder]
  for (const [index, current] of queue.entries()) {
    if (index === FOLDERS_SEARCHED) break
    const entries = entriesOf(current)
    if (entries.some(({ name }) => name === '.git')) found.push(current)
    else for (const entry of entries) if (entry.isDirectory()) queue.push(join(current, entry.name))
  }
  return found
}

export function survey(world: World, paths: readonly string[]): Survey {
  const found: Survey = { files: 0, countIsPartial: false, repositories: [], lost: [], inProject: [] }
  const onlyCopies = new Map<RepositoryModel | undefined, string[]>()
  const pending = paths.toReversed().flatMap((path) => {
    const stats = statsOf(path)
    return stats ? [{ path, isFolder: stats.isDirectory() }] : []
  })
  // Depth first, so that counting can stop before most folders are opened.
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { path, isFolder } = next
    found.countIsPartial = found.files > world.policy.guard.removal_files + COUNTED_PAST_LIMIT
    if (found.countIsPartial) break
    if (basename(path) === '.git') found.repositories.push(dirname(path))
    else if (isFolder && isBareRepository(path) && !isBuildOutput(world, path)) found.repositories.push(path)
    else if (isFolder) {
      // In a build folder, only a repository can hold work.
      for (const folder of isBuildOutput(world, path) ? repositoriesIn(path) : [path]) {
        const entries = entriesOf(folder).map((entry) => ({
          path: join(folder, entry.name),
          isFolder: entry.isDirectory(),
        }))
        for (const entry of entries) if (!world.disk.isTakenAway(entry.path)) pending.push(entry)
      }
    } else {
      const keeper = keeperOf(world, path)
      if (!isBuildOutput(world, path)) found.files++
      if (keeper && world.isProject(keeper) && !keeper.work.isIgnored(path)) found.inProject.push(path)
      if (!isOnlyCopy(world, keeper, path)) continue
      if (!onlyCopies.get(keeper)?.push(path)) onlyCopies.set(keeper, [path])
    }
  }
  found.lost = [...onlyCopies].flatMap(([keeper, files]) => keeper?.work.measure(files, 'all') ?? wholeFiles(files))
  return found
}

function isOnlyCopy(world: World, keeper: RepositoryModel | undefined, path: string): boolean {
  if (world.disk.hasCopyOf(path)) return false
  const change = keeper?.work.changeOf(path)
  if (change?.fresh) return false
  // What is staged survives in the index, but it is uncommitted work all the same.
  if (change && !change.untracked) return true
  if (keeper && !change) {
    if (!keeper.work.isIgnored(path)) return keeper.work.hasHiddenEdit(path)
    if (!PRECIOUS_NAME.test(basename(path)) || keeper.work.isIgnored(dirname(path))) return false
  }
  if (isCache(path.slice(keeper?.root.length)) || (!keeper && isTemporary(path))) return false
  return Boolean(statsOf(path)?.isFile() && statsOf(path)?.size) && !world.created().has(path)
}
