import { diffTrees } from '../git/changes.js'
import { mergeHeads } from '../git/merge-heads.js'
import { draftCommit, emptyTree, indexTree } from '../git/objects.js'
import { currentBranch, resolveCommit } from '../git/refs.js'
import { git, splitLines } from '../git/run.js'
import { isSandboxBranch } from '../policy/branches.js'
import { POLICY_PATH } from '../policy/schema.js'
import type { Finding } from '../rules/finding.js'
import { trustFor } from '../rules/trust/trust.js'
import { wasGiven } from './calling-git.js'
import type { HookCall, Outcome } from './hook.js'
import { invalidPolicy, judgeMove } from './judge-update.js'
import { waysForStaged } from './remedies/staged.js'

export async function preCommit(call: HookCall): Promise<Outcome> {
  const findings = await judgeIndex(call)
  return { findings, waysForward: () => waysForStaged(call, findings) }
}

async function judgeIndex({ repository, inForce, caller }: HookCall): Promise<Finding[]> {
  const branch = currentBranch(repository)
  const head = resolveCommit(repository, 'HEAD')
  const tree = indexTree(repository)
  const merging = mergeHeads(repository)

  if (!head || isSandboxBranch(inForce.policy, branch)) {
    const changes = [head ?? emptyTree(repository), ...merging].map(
      (parent) => diffTrees(repository, parent, tree, (path) => path === POLICY_PATH)[0],
    )
    const invalid = changes.every(Boolean) && (await invalidPolicy(repository, changes[0]?.to))
    return invalid ? [invalid] : []
  }

  const trust = trustFor(repository, inForce, branch)
  const judgeWith = (parents: string[]): Promise<Finding[]> =>
    judgeMove(repository, inForce, { branch, from: head, to: draftCommit(repository, tree, parents), trust })
  const findings = await judgeWith([head, ...merging])
  // An amend that takes back part of the last commit deletes nothing.
  if (findings.length === 0 || !wasGiven(caller, '--amend', '--am')) return findings
  return judgeWith(splitLines(git(repository, ['rev-parse', `${head}^@`])))
}
