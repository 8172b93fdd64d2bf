import type { Repository } from '../git/repository.js'
import type { PolicyInForce } from '../policy/in-force.js'
import type { Remedy, Violation } from '../rules/rule.js'
import type { CallingGit } from './calling-git.js'

export interface GitHookCall {
  repository: Repository
  inForce: PolicyInForce
  args: string[]
  input: string
  caller: CallingGit | undefined
}

export interface HookOutcome {
  violations: Violation[]
  /** Worked out only for a refusal. */
  remedies(): Remedy[]
}

export const NOTHING_FOUND: HookOutcome = { violations: [], remedies: () => [] }

export function overrideIsSet(): boolean {
  return process.env.SKIP_RSI_HOOK === '1'
}
