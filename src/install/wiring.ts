import { lstatSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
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
import { applyAll, entriesOf, isPresent, removeIfEmpty, removeStep, shown, together, writeStep } from './file-steps.js'
import {
  ourScriptsIn,
  planHookFile,
  planRestoredFolder,
  planScriptRemoval,
  planWatchingHook,
  removeOurScripts,
} from './hook-files.js'
import { OUR_FOLDER, ourFolderOf } from './our-folder.js'
import type { Step } from './step.js'
import { mainWorkTree, planConfigFiles, planInclude, planIncludeRemoval } from './wiring-config.js'

const FORWARDED =
  `applypatch-msg pre-applypatch post-applypatch pre-merge-commit prepare-commit-msg commit-msg post-commit
  pre-rebase post-checkout post-merge pre-receive update post-receive post-update pre-auto-gc post-rewrite
  post-index-change sendemail-validate p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`.split(
    /\s+/,
  )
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

const OUR_HOOKS = [...HOOK_NAMES, ...WATCHING_HOOKS]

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

/** Steps are ordered so that, wherever they stop, no hook that ran before has stopped running. */
export function planWiring(repository: Repository): Step[] {
  const ours = ourFolderOf(repository)
  const gits = gitsFolderOf(repository)
  const active = intendedHooksFolder(repository)
  const redirect = active === ours
  const previous = resolve(repository.cwd, foreignHooksPath(repository)?.replace(/^~(?=\/|$)/, homedir) ?? gits)
  const allFiles = needsAllHookFiles(repository, active, redirect ? previous : undefined)
  const hookFiles = HOOK_NAMES.filter((name) => allFiles || name !== 'reference-transaction')
  const names = [...hookFiles, ...FORWARDED, ...FORWARDED_IF_PRESENT.filter((name) => isPresent(join(previous, name)))]
  const ourFolder = [
    ...names.flatMap((name) => planHookFile(ours, name)),
    ...(allFiles ? writeStep(join(ours, ALL_HOOK_FILES), '') : []),
    ...(redirect ? [] : writeStep(join(ours, STANDBY), '')),
    ...planConfigHooks(repository),
    ...planConfigFiles(repository, redirect),
  ]
  const needless = allFiles ? [] : [gits, ours].flatMap((folder) => planScriptRemoval(folder, 'reference-transaction'))
  if (redirect) {
    const description = `point core.hooksPath at ${shown(ours)}, whose hooks go on to run those in ${shown(previous)}`
    return [
      ...together(description, [...ourFolder, ...removeStep(join(ours, STANDBY))]),
      ...planInclude(repository),
      ...(lstatSync(gits, { throwIfNoEntry: false })?.isDirectory() ? planRestoredFolder(gits) : []),
      ...(allFiles ? [] : planScriptRemoval(ours, 'reference-transaction')),
    ]
  }
  const watching = allFiles ? [] : WATCHING_HOOKS.flatMap((name) => planWatchingHook(gits, name))
  const willChain = hookFiles.some((name) => isPresent(join(gits, name)) && !ourScriptsIn(gits).includes(name))
  const needsLinks =
    (willChain || isPresent(chainedFolderOf(gits))) && missingNeighbourLinks(gits, OUR_HOOKS).length > 0
  const links = {
    description: `link the other files of ${shown(gits)} into ${shown(chainedFolderOf(gits))}`,
    apply: () => linkNeighbours(gits, OUR_HOOKS),
  }
  return [
    ...together(`note that ${shown(gits)} is new`, isPresent(gits) ? [] : writeStep(join(ours, MADE_HOOKS_FOLDER), '')),
    ...(needsLinks ? [links] : []),
    ...hookFiles.flatMap((name) => planHookFile(gits, name)),
    ...together(`write ${shown(ours)}, with the hooks that git runs from its config or beside husky`, ourFolder),
    ...planInclude(repository),
    ...together(`write two hooks in ${shown(gits)} that notice a git older than 2.54`, watching),
    ...together('leave reference-transaction to the config alone', needless),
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
      entriesOf(ours)
        .filter(isOurs)
        .flatMap((entry) => removeStep(join(ours, entry))),
    )
    removeIfEmpty(ours)
  }
  return [
    ...planIncludeRemoval(repository),
    ...planRestoredFolder(gits),
    ...(isPresent(ours) ? [{ description: `remove ${shown(ours)}${left}`, apply: removeOurFolder }] : []),
  ]
}
