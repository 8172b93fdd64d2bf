import { dirname } from 'node:path'
import { statsOf, upwardsFrom } from './disk.js'
import type { World } from './world.js'

/** A file's clock may lag the system's by a tick. */
const CLOCK_LAG_MS = 20

/** Whether all that would go with this file or `.git` came from the agent run that now removes it. */
export function isMadeByRun(world: World, path: string): boolean {
  if (world.ownWork().files.has(path)) return true
  const created = world.created()
  if (created.size === 0) return false
  const repository = world.repositoryAt(dirname(path))
  // Once git tracks it, the edits in it may be anyone's.
  const isTracked = (): boolean => {
    const change = repository?.work.changeOf(path)
    return change ? !change.untracked : repository !== undefined && !repository.work.isIgnored(path)
  }
  if (created.has(path) && !isTracked()) return true
  // No snapshot watches a scratch folder, so there times must tell. What was moved in keeps its older time.
  const folder = [...upwardsFrom(dirname(path))].find((above) => created.has(above))
  if (folder === undefined || (repository && world.isProject(repository))) return false
  const [born, stats] = [statsOf(folder)?.birthtimeMs, statsOf(path)]
  return Boolean(born && stats && Math.min(stats.birthtimeMs, stats.mtimeMs) >= born - CLOCK_LAG_MS)
}
