import { UserError } from '../errors.js'
import { type Change, diffTrees } from '../git/changes.js'
import { ignoresCase } from '../git/config.js'
import { mergeBases } from '../git/history.js'
import type { Loss } from '../git/losses.js'
import { draftCommit, emptyTree, indexTree } from '../git/objects.js'
import { currentBranch, isAncestor, requireCommit, resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { isSandboxBranch } from '../policy/branches.js'
import { forbiddenTargetMatcher } from '../policy/forbidden-targets.js'
import type { PolicyInForce } from '../policy/in-force.js'
import { POLICY_PATH } from '../policy/schema.js'
import { countedLosses, largeDeletions } from '../rules/mass-deletion/deletions.js'
import { isMassDeletion, sizeOf } from '../rules/mass-deletion/size.js'
import { invalidPolicy } from './judge-update.js'

export interface Range {
  base: string
  tip: string
}

/** What in a range the hooks would refuse without an approval. */
export interface Approvable extends Range {
  forbidden: Change[]
  /** Of each large commit, and of the whole range taken as one, since it may be squashed. */
  deletions: Loss[][]
}

export function stagedRange(repository: Repository): Range {
  const base = resolveCommit(repository, 'HEAD') ?? draftCommit(repository, emptyTree(repository), [])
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

export async function findApprovable(
  repository: Repository,
  { policy }: PolicyInForce,
  { base, tip }: Range,
): Promise<Approvable> {
  const forbidden = diffTrees(repository, base, tip, forbiddenTargetMatcher(policy, ignoresCase(repository)))
  const invalid = await invalidPolicy(repository, forbidden.find(({ path }) => path === POLICY_PATH)?.to)
  if (invalid) throw new UserError(`An invalid policy cannot be approved.\n${invalid.problems.join('\n')}`)
  const ofCommits = largeDeletions(repository, policy, base, tip, []).map(({ losses }) => losses)
  const isOneCommit = resolveCommit(repository, `${tip}^`) === base && ofCommits.length > 0
  const whole = isOneCommit ? [] : countedLosses(repository, base, tip)
  return { base, tip, forbidden, deletions: isMassDeletion(policy, sizeOf(whole)) ? [...ofCommits, whole] : ofCommits }
}
