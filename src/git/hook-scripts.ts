import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { attempt } from '../errors.js'
import { isExecutable, realPathOf } from '../fs/files.js'
import type { Repository } from './repository.js'
import { git, splitLines, tryGit } from './run.js'

export const HOOK_NAMES = ['pre-commit', 'pre-push', 'reference-transaction'] as const
export type HookName = (typeof HOOK_NAMES)[number]

export function isOurScript(content: string): boolean {
  return content.startsWith('#!/bin/sh\n# safety-hooks\n')
}

/** The folder that git takes hooks from at this moment. */
export function activeHooksFolder(repository: Repository): string {
  return realPathOf(resolve(repository.cwd, git(repository, ['rev-parse', '--git-path', 'hooks'])))
}

function runsOurScript(folder: string, name: string): boolean {
  const file = join(folder, name)
  return isExecutable(file) && isOurScript(attempt(() => readFileSync(file, 'utf8')) ?? '')
}

/** Our hook's name in git's config. */
export const configHookName = (name: HookName): string => `safety-hooks-${name}`

/** Whether this git runs hooks from its config, as 2.54 and later do. */
export function hasConfigHooks(repository: Repository): boolean {
  const trial = ['-c', 'hook.trial.event=pre-commit', '-c', 'hook.trial.command=true']
  return tryGit(repository, [...trial, 'hook', 'list', 'pre-commit']) !== undefined
}

export function runsOurConfigHook(repository: Repository, name: HookName): boolean {
  return splitLines(tryGit(repository, ['hook', 'list', name])).includes(configHookName(name))
}

/** The hooks that this git would run neither from a file nor from its config. */
export function hooksThatAreOff(repository: Repository): HookName[] {
  const folder = activeHooksFolder(repository)
  return HOOK_NAMES.filter((name) => !runsOurScript(folder, name) && !runsOurConfigHook(repository, name))
}
