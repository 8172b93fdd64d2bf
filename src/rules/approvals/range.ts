import { UserError } from '../../errors.js'
import { mergeBases } from '../../git/history.js'
import { draftCommit, emptyCommit, indexTree } from '../../git/objects.js'
import { currentBranch, isAncestor, requireCommit, resolveCommit } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { isSandboxBranch } from '../../policy/branches.js'
import type { PolicyInForce } from '../../policy/in-force.js'

export interface Range {
  base: string
  tip: string
}

export function stagedRange(repository: Repository): Range {
  const base = resolveCommit(repository, 'HEAD') ?? emptyCommit(repository)
  return { base, tip: draftCommit(repository, indexTree(repository), [base]) }
}

/** From where a branch left the one that it would go into: `into`, else this branch or the default one. */
export function branchRange(
  repository: Repository,
  { policy, defaultBranch }: PolicyInForce,
  name: string,
  into?: string,
): Range {
  const tip = requireCommit(repository, name)
  const here = currentBranch(repository)
  const targets = into
    ? [requireCommit(repository, into)]
    : [
        here && !isSandboxBranch(policy, here)
          ? resolveCommit(repository, `refs/heads/${here}`)
          : defaultBranch.local?.id,
        defaultBranch.local?.id,
        defaultBranch.upstream?.id,
      ].flatMap((id) => id ?? [])
  // What is already merged here may still be waiting for its push.
  const behind = targets.filter((target) => !isAncestor(repository, tip, target))
  if (behind.length === 0) return { base: tip, tip }
  const [base] = mergeBases(repository, tip, behind)
  if (!base)
    throw new UserError(
      `"${name}" shares no history with this branch. Merge it with --no-commit, then approve --staged.`,
    )
  return { base, tip }
}
