import { draftCommit, emptyCommit, indexTree } from '../git/objects.js'
import { currentBranch, mergeHeads, resolveCommit } from '../git/refs.js'
import { git, splitLines } from '../git/run.js'
import { isSandboxBranch } from '../policy/branches.js'
import { judgeUpdate } from '../rules/judge.js'
import type { Violation } from '../rules/rule.js'
import { trustFor } from '../rules/trust/trust.js'
import { localUpdate } from '../rules/update.js'
import { wasGiven } from './calling-git.js'
import type { GitHookCall, HookOutcome } from './hook.js'
import { remediesForCommit } from './remedies/commit.js'

export async function preCommit(call: GitHookCall): Promise<HookOutcome> {
  const violations = await judgeIndex(call)
  return { violations, remedies: () => remediesForCommit(call, violations) }
}

async function judgeIndex({ repository, inForce, caller }: GitHookCall): Promise<Violation[]> {
  const branch = currentBranch(repository)
  const head = resolveCommit(repository, 'HEAD')
  const tree = indexTree(repository)
  const exempt = !head || isSandboxBranch(inForce.policy, branch)
  const from = head ?? emptyCommit(repository)
  const trust = trustFor(repository, inForce, branch)
  const judgeWith = (parents: string[]): Promise<Violation[]> => {
    const to = draftCommit(repository, tree, parents)
    return judgeUpdate(localUpdate(repository, inForce, { branch, from, to, trust, exempt, isDraft: true }))
  }
  const violations = await judgeWith([from, ...mergeHeads(repository)])
  // An amend that takes back part of the last commit deletes nothing.
  if (violations.length === 0 || !wasGiven(caller, '--amend', '--am')) return violations
  return judgeWith(splitLines(git(repository, ['rev-parse', `${from}^@`])))
}
