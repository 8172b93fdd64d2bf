import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathWithin } from '../../../fs/files.js'
import { entriesOf, followed, statsOf } from '../disk.js'
import type { World } from '../world.js'
import type { RepositoryModel } from './repository-model.js'

/**
 * A clone or linked worktree with nothing uncommitted and no commit of its own: removing it loses at most its ignored
 * files. Never the one that the command runs in, whose hooks and snapshots would go too.
 */
export function spareCloneAt(world: World, root: string, removed: readonly string[]): RepositoryModel | undefined {
  const clone = world.repositoryAt(root)
  if (clone?.root !== root || clone === world.repositoryAt(world.cwd) || root === world.project?.cwd) return undefined
  const gitFolder = join(root, '.git')
  const holdsMore = ['worktrees', 'modules', 'safety-hooks/snapshots'].some(
    (name) => entriesOf(join(gitFolder, name)).length > 0,
  )
  // A broken repository answers nothing, and is kept.
  if (holdsMore || clone.drafts.size > 0 || statsOf(join(root, '.gitmodules'))) return undefined
  const isLinked = statsOf(gitFolder)?.isFile()
  const own = isLinked ? ['HEAD', '--not', '--branches', '--tags', '--remotes'] : ['--all', '--not', '--remotes']
  if (clone.tryAsk(['rev-list', '--max-count=1', ...own, '--']) !== '') return undefined
  const isThere = (place: string): boolean =>
    existsSync(place) && !world.disk.isGone(place) && !removed.some((path) => pathWithin(path, place) !== undefined)
  const isReachable = (url: string): boolean => {
    const path = url.replace(/^file:\/\//, '')
    return /^[^/]*:/.test(path) || isThere(followed(root, path)) || isThere(followed(root, `${path}.git`))
  }
  if (!isLinked && !clone.remoteUrls().every(isReachable)) return undefined
  return clone.work.changes().length === 0 && !clone.work.hasHiddenEdits() ? clone : undefined
}
