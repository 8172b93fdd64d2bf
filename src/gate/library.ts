import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { findRepository } from '../git/repository.js'
import { repositoryAround } from '../state/repository-around.js'
import { decideGate } from './check.js'
import type { GateDecision } from './decision.js'
import { DEFAULT_FEATURE } from './feature.js'

export type { GateDecision }

/** Whether a feature may run in the repository at `cwd`, which is the working directory by default. */
export async function checkGate(
  feature: string = DEFAULT_FEATURE,
  options: { cwd?: string } = {},
): Promise<GateDecision> {
  const cwd = resolve(options.cwd ?? '.')
  // Most scripts start at the root of an installed clone, and that is known without starting git.
  const isRoot = !process.env.GIT_DIR && existsSync(resolve(cwd, '.git/safety-hooks/runtime'))
  return decideGate(isRoot ? repositoryAround(cwd) : findRepository(cwd), feature)
}
