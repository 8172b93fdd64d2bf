import { join } from 'node:path'
import { isExecutable, makeFolder } from '../fs/files.js'
import { configHookName, HOOK_NAMES, type HookName, hasConfigHooks, isOurScript } from '../git/hook-scripts.js'
import type { Repository } from '../git/repository.js'
import { chainedFolderOf } from './chained-hooks.js'
import type { Step } from './file-steps.js'
import { isPresent, scriptStep, textOf } from './file-steps.js'
import { OUR_FOLDER, ourFolderOf } from './our-folder.js'
import { appendedTo, configHookScript } from './scripts.js'

// Git 2.54 and later also runs hooks from its config, which no core.hooksPath or other installer displaces.
// Older ones need the files. Where both run, the one from the config judges and leaves a note for the file.

export const CONFIG_HOOKS = 'from-config'
export const NOTES = 'notes'
/** Once it exists, reference-transaction is a file too. */
export const ALL_HOOK_FILES = 'all-hook-files'
/** Git runs one of these before most ref updates, so the first use of an older git can add that file in time. */
export const WATCHING_HOOKS = ['post-index-change', 'prepare-commit-msg']

export const configHookFile = (repository: Repository, name: HookName): string =>
  join(ourFolderOf(repository), CONFIG_HOOKS, name)

/** Sourced, and found with builtins alone, so that a call costs one process and the repository can move. */
function commandFor(name: HookName): string {
  const found = `[ -r "$_safety_folder/${CONFIG_HOOKS}/${name}" ]`
  return [
    ...(name === 'reference-transaction' ? ['[ "$1" = prepared ] || exit 0'] : []),
    `_safety_folder=\${GIT_DIR:-./.git}/${OUR_FOLDER}`,
    `${found} || _safety_folder=\${GIT_DIR:-.git}/../../${OUR_FOLDER}`,
    `${found} || _safety_folder=$(git rev-parse --path-format=absolute --git-common-dir)/${OUR_FOLDER}`,
    `. "$_safety_folder/${CONFIG_HOOKS}/${name}"`,
  ].join('; ')
}

export function configHookSections(): { name: string; event: HookName; command: string }[] {
  return HOOK_NAMES.map((event) => ({ name: configHookName(event), event, command: commandFor(event) }))
}

export function planConfigHooks(repository: Repository): Step[] {
  const scripts = HOOK_NAMES.flatMap((name) => scriptStep(configHookFile(repository, name), configHookScript(name)))
  const notes = join(ourFolderOf(repository), NOTES)
  return [...(isPresent(notes) ? [] : [{ description: 'make notes', apply: () => makeFolder(notes) }]), ...scripts]
}

/**
 * Git starts reference-transaction hundreds of times in a rebase, and a second process each time would double that
 * cost. So the file is left out until an older git needs it, or another tool's hook that only our file would run.
 */
export function needsAllHookFiles(repository: Repository, folder: string, previous: string | undefined): boolean {
  const name = 'reference-transaction'
  const present = textOf(join(folder, name))
  return (
    isPresent(join(ourFolderOf(repository), ALL_HOOK_FILES)) ||
    isPresent(join(chainedFolderOf(folder), name)) ||
    (isOurScript(present) && appendedTo(present) !== '') ||
    (previous !== undefined && [previous, chainedFolderOf(previous)].some((at) => isExecutable(join(at, name)))) ||
    !hasConfigHooks(repository)
  )
}
