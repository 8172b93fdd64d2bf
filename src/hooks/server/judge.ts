import { mergeBases } from '../../git/history.js'
import { emptyCommit } from '../../git/objects.js'
import { branchOf, type Ref } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { isProtectedBranch } from '../../policy/branches.js'
import { type CommittedPolicy, policyAt } from '../../policy/committed.js'
import { readApprovals } from '../../rules/approvals/local.js'
import { judgePush, judgeUpdate } from '../../rules/judge.js'
import type { Violation } from '../../rules/rule.js'
import type { Push } from '../../rules/update.js'
import { effectOfPush } from '../../rules/update.js'
import type { ServerPolicy } from './policy.js'

/** A branch as a push would move it. An end is undefined where the branch does not exist. */
export interface Received {
  branch: string
  from: string | undefined
  to: string | undefined
}

/** The repository as it stands before the push. */
export interface Server {
  repository: Repository
  branches: readonly Ref[]
  standing: ServerPolicy
}

export interface JudgedBranch extends Received {
  inForce: CommittedPolicy
  violations: Violation[]
}

/** Undefined for a branch that is not protected. Nothing that the push brings has a say in the policy. */
export async function judgeReceived(server: Server, received: Received): Promise<JudgedBranch | undefined> {
  const { repository, standing } = server
  const { branch, from, to } = received
  if (standing.committed && !isProtectedBranch(standing.policy, branch)) return undefined
  const own = from && branch !== standing.defaultBranch ? await policyAt(repository, from, branch) : undefined
  const inForce = own?.committed ? own : standing
  const protecting = [standing.policy, inForce.policy].find((policy) => isProtectedBranch(policy, branch))
  if (!protecting) return undefined
  const remote = { name: 'this server', isProduction: false }
  const push: Push = { remote, ref: `refs/heads/${branch}`, from, to, effect: effectOfPush(repository, received) }
  const forced = judgePush(push, protecting)
  // What the content rules say of a push that cannot happen would only be noise.
  const violations = forced.length > 0 || !to ? forced : await judgeContent(server, inForce, { branch, from, to })
  return { ...received, inForce, violations }
}

/** What any protected branch already holds has passed here once, and so may be merged or backported. */
async function judgeContent(
  { repository, branches, standing }: Server,
  { policy, committed }: CommittedPolicy,
  { branch, from, to }: Received & { to: string },
): Promise<Violation[]> {
  const idsOf = (wanted: (name: string) => boolean): string[] =>
    branches.filter(({ name }) => wanted(branchOf(name) ?? '')).map(({ id }) => id)
  const tips = [...new Set([from ?? [], idsOf((name) => isProtectedBranch(standing.policy, name))].flat())]
  // The first push has nothing to answer to.
  if (tips.length === 0) return []
  const currentTips = [...new Set([from ?? [], idsOf((name) => name === standing.defaultBranch)].flat())]
  return judgeUpdate({
    repository,
    policy,
    ignoreCase: false,
    branch,
    from: from ?? mergeBases(repository, to, tips)[0] ?? emptyCommit(repository),
    to,
    trust: { tips, replayable: tips, currentTips, hasUpstream: true },
    approvals: () => readApprovals(repository),
    mayBeFirstPolicy: () => !committed,
  })
}
