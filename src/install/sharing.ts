import { chmodSync, lstatSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn, SETGID } from '../fs/files.js'
import { configValue } from '../git/config.js'
import type { Repository } from '../git/repository.js'
import { stateFolderOf } from '../state/store.js'
import type { Step } from './file-steps.js'
import { isPresent } from './file-steps.js'
import { ourFolderOf } from './our-folder.js'

/** Copies of uncommitted files, and of settings that can hold tokens. */
const PRIVATE = /^(snapshots|originals)/
/** Written by the hook scripts, which do without them where they cannot. */
const CACHES = /^(checked|staged|passed|links|last-override|previous-path|git-asked|git-built)$/

/** What core.sharedRepository lets the group and others do with a file. */
function sharedRights(repository: Repository): number {
  const value = configValue(repository, 'core.sharedrepository') ?? ''
  if (/^(group|true|yes|on|0*1)$/i.test(value)) return 0o060
  if (/^(all|world|everybody|0*2)$/i.test(value)) return 0o064
  return /^[0-7]+$/.test(value) ? Number.parseInt(value, 8) & 0o066 : 0
}

/** Our files and folders that are closed to those whom the repository is shared with, each with the mode it needs. */
export function unsharedPaths(repository: Repository): [path: string, mode: number][] {
  const rights = sharedRights(repository)
  const withSearch = rights | ((rights & 0o044) >> 2)
  const visit = (path: string): [string, number][] => {
    const stats = lstatSync(path, { throwIfNoEntry: false })
    if (!stats || stats.isSymbolicLink()) return []
    // Scripts are replaced whole, so nobody needs to write to one.
    const needed = stats.isDirectory() ? withSearch | SETGID : stats.mode & 0o100 ? withSearch & 0o055 : rights
    const isOwn = [0, stats.uid].includes(process.getuid?.() ?? -1)
    const own: [string, number][] = isOwn && (stats.mode & needed) !== needed ? [[path, stats.mode | needed]] : []
    const inside = stats.isDirectory() ? namesIn(path).filter((name) => !PRIVATE.test(name) && !CACHES.test(name)) : []
    return [...own, ...inside.flatMap((name) => visit(join(path, name)))]
  }
  return rights === 0 ? [] : ourFolders(repository).flatMap(visit)
}

const ourFolders = (repository: Repository): string[] => [stateFolderOf(repository), ourFolderOf(repository)]

/** Comes first: whatever is made in these folders later takes their rights. */
export function planSharing(repository: Repository): Step[] {
  const isNew = !ourFolders(repository).every(isPresent) && sharedRights(repository) !== 0
  if (!isNew && unsharedPaths(repository).length === 0) return []
  const apply = (): void => {
    for (const folder of ourFolders(repository)) mkdirSync(folder, { recursive: true })
    for (const [path, mode] of unsharedPaths(repository)) chmodSync(path, mode)
  }
  return [{ description: 'share the logs and approvals, as core.sharedRepository asks', apply }]
}
