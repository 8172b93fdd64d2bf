import { accessSync, constants, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { realPathOf } from '../fs/files.js'
import type { Repository } from './repository.js'
import { git } from './run.js'

export const HOOK_NAMES = ['pre-commit', 'pre-push', 'reference-transaction'] as const
export type HookName = (typeof HOOK_NAMES)[number]

export function isOurScript(content: string): boolean {
  return content.startsWith('#!/bin/sh\n# safety-hooks\n')
}

/** The folder that git takes hooks from at this moment. */
export function activeHooksFolder(repository: Repository): string {
  return realPathOf(resolve(repository.cwd, git(repository, ['rev-parse', '--git-path', 'hooks'])))
}

export function runsOurScript(folder: string, name: string): boolean {
  try {
    accessSync(join(folder, name), constants.X_OK)
    return isOurScript(readFileSync(join(folder, name), 'utf8'))
  } catch {
    return false
  }
}
