import { basename, dirname, join } from 'node:path'
import { BY_PRODUCT_NAME, PRECIOUS_NAME, SCRATCH_FOLDER } from '../../snapshots/file-kinds.js'
import { entriesOf, isBareRepository, statsOf } from './disk.js'
import { spareCloneAt } from './git/clones.js'
import type { RepositoryModel } from './git/repository-model.js'
import { type LostFile, wholeFiles } from './lost-work.js'
import { isMadeByRun } from './made-by-run.js'
import { isBuildOutput, isOnlyCopy, keeperOf } from './only-copy.js'
import type { World } from './world.js'

/** Counting goes on a little past the policy's limit, so that a confirmed removal cannot later grow unseen. */
const COUNTED_PAST_LIMIT = 5_000
/** How many folders of one build folder are searched for a repository, nearest first. */
const FOLDERS_SEARCHED = 2_000

/** What lies at some paths. */
export interface Survey {
  /** Build output, spare clones, empty files that git does not track and what this agent run made are not counted. */
  files: number
  countIsPartial: boolean
  /** The folders that hold a `.git`, and bare repositories. */
  repositories: string[]
  lost: LostFile[]
  /** The files of the project itself, which its policy may forbid removing. */
  inProject: string[]
}

interface Entry {
  path: string
  isFolder: boolean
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

const preciousIn = (folder: string): Entry[] =>
  entriesOf(folder)
    .filter((entry) => entry.isFile() && PRECIOUS_NAME.test(entry.name))
    .map(({ name }) => ({ path: join(folder, name), isFolder: false }))

const entriesAt = (paths: Iterable<string>): Entry[] =>
  [...paths].flatMap((path) => {
    const stats = statsOf(path)
    return stats ? [{ path, isFolder: stats.isDirectory() }] : []
  })

/** With `keepsRepositories`, a nested repository is left alone, as `git clean` leaves it. */
export function survey(world: World, paths: readonly string[], keepsRepositories = false): Survey {
  const found: Survey = { files: 0, countIsPartial: false, repositories: [], lost: [], inProject: [] }
  const onlyCopies = new Map<RepositoryModel | undefined, string[]>()
  const contentsOf = (folder: string): Entry[] => {
    const entries = entriesOf(folder)
    const isRepository = entries.some(({ name }) => name === '.git')
    if (isRepository && keepsRepositories) return []
    const spare = isRepository && spareCloneAt(world, folder, paths)
    if (spare) return entriesAt(spare.work.status().ignored)
    return entries.map((entry) => ({ path: join(folder, entry.name), isFolder: entry.isDirectory() }))
  }
  const pending = entriesAt(paths.toReversed())
  // Depth first, so that counting can stop before most folders are opened.
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { path, isFolder } = next
    found.countIsPartial = found.files > world.policy.guard.removal_files + COUNTED_PAST_LIMIT
    if (found.countIsPartial) break
    if (basename(path) === '.git') {
      if (!isMadeByRun(world, path) && !spareCloneAt(world, dirname(path), paths))
        found.repositories.push(dirname(path))
    } else if (isFolder && isBareRepository(path) && !isBuildOutput(world, path)) {
      if (!isMadeByRun(world, join(path, 'objects'))) found.repositories.push(path)
    } else if (isFolder) {
      // In a build folder, only a repository can hold work. No build fills tmp/, and people keep a database there.
      const entries = (isBuildOutput(world, path) ? repositoriesIn(path) : [path]).flatMap(contentsOf)
      if (SCRATCH_FOLDER.test(`${path}/`) && isBuildOutput(world, path)) entries.push(...preciousIn(path))
      for (const entry of entries) if (!world.disk.isTakenAway(entry.path)) pending.push(entry)
    } else {
      const keeper = keeperOf(world, path)
      if (countsTowardLimit(world, keeper, path)) found.files++
      if (keeper && keeper === world.repositoryAt(world.cwd) && !keeper.work.isIgnored(path)) found.inProject.push(path)
      if (isOnlyCopy(world, path) && !onlyCopies.get(keeper)?.push(path)) onlyCopies.set(keeper, [path])
    }
  }
  found.lost = [...onlyCopies].flatMap(([keeper, files]) => keeper?.work.measure(files, 'all') ?? wholeFiles(files))
  return found
}

function countsTowardLimit(world: World, keeper: RepositoryModel | undefined, path: string): boolean {
  if (isBuildOutput(world, path) || isMadeByRun(world, path)) return false
  const isEmpty = (): boolean => statsOf(path)?.size === 0
  if (keeper?.work.isIgnored(path)) return !BY_PRODUCT_NAME.test(path) && !isEmpty()
  if ((!keeper || keeper.work.changeOf(path)?.untracked) && isEmpty()) return false
  return !keeper || !world.ownWork().files.has(join(keeper.root, '.git')) || keeper.work.changeOf(path) !== undefined
}
