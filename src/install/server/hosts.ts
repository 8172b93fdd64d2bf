import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn } from '../../fs/files.js'
import { readConfig } from '../../git/config.js'
import { activeHooksFolder, isOurScript } from '../../git/hook-scripts.js'
import type { Repository } from '../../git/repository.js'
import { isPresent, textOf } from '../file-steps.js'

export const PRE_RECEIVE = 'pre-receive'
const OUR_NAME = 'safety-hooks'

export interface GitHost {
  title: string
  /** Where the host wants a repository's own hook. Undefined where that is git's pre-receive file itself. */
  file?: string
  /** Set where the host owns that file, and only its own configuration can add a hook. */
  isManaged?: boolean
}

export function findHost(repository: Repository): GitHost {
  const at = (...names: string[]): string => join(repository.commonDir, ...names)
  const dispatched = at('hooks', `${PRE_RECEIVE}.d`, OUR_NAME)
  // Gitaly never runs hooks/.
  const isGitLab =
    isPresent(at('custom_hooks')) ||
    /[/\\]@(hashed|cluster)[/\\]/.test(repository.commonDir) ||
    readConfig(repository).has('gitlab.fullpath')
  if (isGitLab) return { title: 'GitLab', file: at('custom_hooks', `${PRE_RECEIVE}.d`, OUR_NAME) }
  // Gitea writes hooks/pre-receive again whenever it likes.
  if (isPresent(at('hooks', `${PRE_RECEIVE}.d`, 'gitea'))) return { title: 'Gitea', file: dispatched }
  if (isPresent(at('gl-conf')) || textOf(at('hooks', 'update')).includes('Gitolite')) {
    const isManaged = lstatSync(at('hooks', PRE_RECEIVE), { throwIfNoEntry: false })?.isSymbolicLink() ?? false
    return { title: 'gitolite', isManaged }
  }
  return { title: 'git' }
}

/** Our script among the files that this host runs for a push, if it is there. */
export function findServerHook(repository: Repository, host: GitHost): string | undefined {
  const folder = activeHooksFolder(repository)
  // gitolite's driver runs every pre-receive.* beside it.
  const driven = host.isManaged ? namesIn(folder).filter((name) => name.startsWith(`${PRE_RECEIVE}.`)) : []
  const candidates = host.file ? [host.file] : [PRE_RECEIVE, ...driven].map((name) => join(folder, name))
  return candidates.find((file) => isOurScript(textOf(file)) && textOf(file).includes(`hook ${PRE_RECEIVE}`))
}
