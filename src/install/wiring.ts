import { lstatSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { namesIn } from '../fs/files.js'
import { HOOK_NAMES } from '../git/hook-scripts.js'
import type { Repository } from '../git/repository.js'
import { splitLines, tryGit } from '../git/run.js'
import { chainedFolderOf, linkNeighbours, missingNeighbourLinks } from './chained-hooks.js'
import {
  ALL_HOOK_FILES,
  CONFIG_HOOKS,
  NOTES,
  needsAllHookFiles,
  planConfigHooks,
  WATCHING_HOOKS,
} from './config-hooks.js'
import type { Step } from './file-steps.js'
import { applyAll, isPresent, removeIfEmpty, removeStep, shown, together, writeStep } from './file-steps.js'
import {
  ourScriptsIn,
  planHookFile,
  planRestoredFolder,
  planScriptRemoval,
  planWatchingHook,
  removeOurScripts,
} from './hook-files.js'
import { OUR_FOLDER, ourFolderOf } from './our-folder.js'
import { rolesOf } from './roles.js'
import { forwardingScript, hookScript, serverScript } from './scripts.js'
import { findHost, PRE_RECEIVE } from './server/hosts.js'
import { planHostHook, planHostHookRemoval } from './server/plan.js'
import { includeFormFor, mainWorkTree, planConfigFiles, planInclude, planIncludeRemoval } from './wiring-config.js'

const FORWARDED =
  `applypatch-msg pre-applypatch post-applypatch pre-merge-commit prepare-commit-msg commit-msg post-commit
  pre-rebase post-checkout post-merge pre-receive update post-receive post-update pre-auto-gc post-rewrite
  post-index-change sendemail-validate p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`.split(
    /\s+/,
  )
const SERVER_FORWARDED = ['update', 'post-receive', 'post-update', 'pre-auto-gc', 'pre-push', 'reference-transaction']
// Git acts differently once these merely exist.
const FORWARDED_IF_PRESENT = ['push-to-checkout', 'proc-receive']
/** While it exists, the hooks in git's own folder are the ones in use, and ours wait for husky. */
const STANDBY = 'standby'
const MADE_HOOKS_FOLDER = 'made-hooks-folder'
const OUR_FILES = [
  'config',
  'alias',
  'redirect.config',
  'absolute.config',
  'previous-path',
  STANDBY,
  MADE_HOOKS_FOLDER,
  ALL_HOOK_FILES,
  CONFIG_HOOKS,
  NOTES,
]

const gitsFolderOf = (repository: Repository): string => join(repository.commonDir, 'hooks')

/** The folder that git should take hooks from. Git's own is best: lefthook and pre-commit object to core.hooksPath. */
export function intendedHooksFolder(repository: Repository): string {
  const gits = gitsFolderOf(repository)
  // A linked folder may be tracked, or shared with other repositories.
  const isLinked = lstatSync(gits, { throwIfNoEntry: false })?.isSymbolicLink()
  const hasHusky =
    isPresent(join(mainWorkTree(repository) ?? repository.cwd, '.husky')) ||
    Boolean(tryGit(repository, ['ls-files', ':(glob)**/.husky/*']))
  return foreignHooksPath(repository) !== undefined || isLinked || hasHusky ? ourFolderOf(repository) : gits
}

/** One that `git -c` gives is gone after that command. */
function foreignHooksPath(repository: Repository): string | undefined {
  return splitLines(tryGit(repository, ['config', '--show-scope', '--get-all', 'core.hooksPath']))
    .filter((line) => !line.startsWith('command\t'))
    .map((line) => line.replace(/^\w+\t/, ''))
    .findLast((path) => !path.endsWith(OUR_FOLDER))
}

/** Our scripts by name, for the folder that git takes hooks from. */
type Scripts = Map<string, string>

/** Steps are ordered so that, wherever they stop, no hook that ran before has stopped running. */
export function planWiring(repository: Repository, agents: readonly string[] = []): Step[] {
  const roles = rolesOf(repository)
  const host = roles.server ? findHost(repository) : undefined
  const own: Scripts = new Map(host && !host.file && !host.isManaged ? [[PRE_RECEIVE, serverScript()]] : [])
  const ours = ourFolderOf(repository)
  const gits = gitsFolderOf(repository)
  if (!roles.client && ourScriptsIn(gits).includes('pre-commit')) {
    const apply = async (): Promise<void> => {
      await applyAll(planUnwiring(repository))
      await applyAll(planWiring(repository, agents))
    }
    return [{ description: "put the server's hook in place of the hooks for a clone", apply }]
  }
  const redirect = intendedHooksFolder(repository) === ours && (roles.client || own.size > 0)
  const previous = resolve(repository.cwd, foreignHooksPath(repository)?.replace(/^~(?=\/|$)/, homedir) ?? gits)
  const allFiles =
    roles.client && needsAllHookFiles(repository, redirect ? ours : gits, redirect ? previous : undefined)
  for (const name of roles.client ? HOOK_NAMES : [])
    if (allFiles || name !== 'reference-transaction') own.set(name, hookScript(name))

  const includeForm = includeFormFor(repository, agents)
  const present = FORWARDED_IF_PRESENT.filter((name) => isPresent(join(previous, name)))
  const forwarded = [...(roles.client ? FORWARDED : redirect ? SERVER_FORWARDED : []), ...present]
  const scriptOf = roles.client ? hookScript : forwardingScript
  const ourFolder = [
    ...[...new Set([...(roles.client || redirect ? own.keys() : []), ...forwarded])].flatMap((name) =>
      planHookFile(ours, name, own.get(name) ?? scriptOf(name)),
    ),
    ...(allFiles ? writeStep(join(ours, ALL_HOOK_FILES), '') : []),
    ...(redirect ? [] : writeStep(join(ours, STANDBY), '')),
    ...(roles.client ? planConfigHooks(repository) : []),
    ...planConfigFiles(repository, redirect, roles, includeForm),
  ]
  const inConfigAlone = roles.client && !allFiles
  const needless = (folders: string[]): Step[] =>
    together(
      'leave reference-transaction to the config alone',
      inConfigAlone ? folders.flatMap((folder) => planScriptRemoval(folder, 'reference-transaction')) : [],
    )
  const hostHook = host ? planHostHook(repository) : []
  if (redirect) {
    const description = `point core.hooksPath at ${shown(ours)}, whose hooks go on to run those in ${shown(previous)}`
    return [
      ...hostHook,
      ...together(description, [...ourFolder, ...removeStep(join(ours, STANDBY))]),
      ...planInclude(repository, includeForm),
      ...(lstatSync(gits, { throwIfNoEntry: false })?.isDirectory() ? planRestoredFolder(gits) : []),
      ...needless([ours]),
    ]
  }
  const watching = inConfigAlone ? WATCHING_HOOKS.flatMap((name) => planWatchingHook(gits, name)) : []
  return [
    ...hostHook,
    ...planGitsFolder(repository, own),
    ...together(
      `write ${shown(ours)}${roles.client ? ', with hooks for the config and for beside husky' : ''}`,
      ourFolder,
    ),
    ...planInclude(repository, includeForm),
    ...together(`write two hooks in ${shown(gits)} that notice a git older than 2.54`, watching),
    ...needless([gits, ours]),
  ]
}

function planGitsFolder(repository: Repository, own: Scripts): Step[] {
  if (own.size === 0) return []
  const gits = gitsFolderOf(repository)
  const names = [...new Set([...own.keys(), ...HOOK_NAMES, ...WATCHING_HOOKS])]
  const willChain = [...own.keys()].some((name) => isPresent(join(gits, name)) && !ourScriptsIn(gits).includes(name))
  const needsLinks = (willChain || isPresent(chainedFolderOf(gits))) && missingNeighbourLinks(gits, names).length > 0
  const links = {
    description: `link the other files of ${shown(gits)} into ${shown(chainedFolderOf(gits))}`,
    apply: () => linkNeighbours(gits, names),
  }
  const isNew = isPresent(gits) ? [] : writeStep(join(ourFolderOf(repository), MADE_HOOKS_FOLDER), '')
  return [
    ...together(`note that ${shown(gits)} is new`, isNew),
    ...(needsLinks ? [links] : []),
    ...[...own].flatMap(([name, script]) => planHookFile(gits, name, script)),
  ]
}

export function planUnwiring(repository: Repository): Step[] {
  const ours = ourFolderOf(repository)
  const gits = gitsFolderOf(repository)
  const adopted = chainedFolderOf(ours)
  const left = isPresent(adopted) ? `; other tools wrote ${shown(adopted)}, so install their hooks again` : ''
  const isOurs = (entry: string): boolean => OUR_FILES.includes(entry) || /\.(tmp|\d+)$/.test(entry)
  const removeOurFolder = async (): Promise<void> => {
    if (isPresent(join(ours, MADE_HOOKS_FOLDER))) removeIfEmpty(gits)
    removeOurScripts(ours)
    await applyAll(
      namesIn(ours)
        .filter(isOurs)
        .flatMap((entry) => removeStep(join(ours, entry))),
    )
    removeIfEmpty(ours)
  }
  return [
    ...planHostHookRemoval(repository),
    ...planIncludeRemoval(repository),
    ...planRestoredFolder(gits),
    ...(isPresent(ours) ? [{ description: `remove ${shown(ours)}${left}`, apply: removeOurFolder }] : []),
  ]
}
