import { dirname, join } from 'node:path'
import type { Repository } from '../../git/repository.js'
import { stateFolderOf } from '../../state/store.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { Step } from '../file-steps.js'
import { removeIfEmpty, removeStep, scriptStep, shown, together } from '../file-steps.js'
import { serverScript } from '../scripts.js'
import { findHost, findServerHook, PRE_RECEIVE } from './hosts.js'

const sharedScriptOf = (repository: Repository): string => join(stateFolderOf(repository), PRE_RECEIVE)

/** The hook, where a host has a place of its own for it. On plain git it is wired as the others are. */
export function planHostHook(repository: Repository): Step[] {
  const { title, file, isManaged } = findHost(repository)
  const shared = sharedScriptOf(repository)
  if (isManaged)
    return scriptStep(shared, serverScript({ shared: true }), `write ${shown(shared)}, for ${title} to link`)
  return file ? scriptStep(file, serverScript(), `write ${shown(file)}, which ${title} runs for every push`) : []
}

export function planHostHookRemoval(repository: Repository): Step[] {
  const host = findHost(repository)
  const file = host.file && findServerHook(repository, host)
  if (!file) return []
  const folder = { description: 'remove its folder', apply: () => removeIfEmpty(dirname(file)) }
  return together(`remove ${shown(file)}`, [...removeStep(file), folder])
}

/** What only the administrator can do, where gitolite would erase any hook that we put in place. */
export function gitoliteSteps(repository: Repository): string {
  return [
    'gitolite owns hooks/pre-receive here. With LOCAL_CODE and repo-specific-hooks on in ~/.gitolite.rc:',
    `  install -D ${shellQuote(sharedScriptOf(repository))} "$(gitolite query-rc LOCAL_CODE)/hooks/repo-specific/safety-hooks"`,
    "Then add safety-hooks to this repository's `option hook.pre-receive` in gitolite.conf, and push that.",
  ].join('\n')
}
