import { ignoresCase } from '../git/config.js'
import { hasGitFile, isAncestor, listRefs, resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import type { GitPlace } from '../git/run.js'
import type { PolicyInForce } from '../policy/in-force.js'
import type { Policy } from '../policy/schema.js'
import { type Approval, readApprovals } from './approvals/local.js'
import type { Destination } from './force-push/destination.js'
import type { Trust } from './trust/trust.js'

/** A branch that would go from one commit to another. */
export interface BranchMove {
  branch: string | undefined
  from: string
  to: string
  trust: Trust
  /** A sandbox, a first commit, or the push of an unprotected branch. Rules that exempt sandboxes leave it alone. */
  exempt?: boolean
  /** `to` stands for a commit that is about to be made. */
  isDraft?: boolean
  /** For a pull request, the tip that `to` would be merged into. */
  mergesInto?: string
}

/** A move, with all that the content rules need to judge it. */
export interface Update extends BranchMove {
  repository: Repository
  policy: Policy
  ignoreCase: boolean
  /** Read only once a change needs one. */
  approvals(): Approval[]
  /** The commits in which to look for signed approvals, if not just in `to`. */
  signedIn?(): string[]
  /** Whether the repository has had no policy but this one. */
  mayBeFirstPolicy(blob: string): boolean
}

/** A move as this clone sees it: under the policy in force, with the approvals recorded here. */
export function localUpdate(repository: Repository, inForce: PolicyInForce, move: BranchMove): Update {
  let approvals: Approval[] | undefined
  return {
    ...move,
    repository,
    policy: inForce.policy,
    ignoreCase: ignoresCase(repository),
    approvals: () => (approvals ??= readApprovals(repository)),
    signedIn: () => [move.to, ...branchesBeingPicked(repository, move.to)],
    mayBeFirstPolicy: (blob) => !inForce.committed || blob === inForce.blobs.chosen,
  }
}

/** A reviewer's approval is a branch's last commit, so a cherry-pick meets the change before it. */
function branchesBeingPicked(repository: Repository, to: string): string[] {
  // A pick that only fast-forwards leaves no CHERRY_PICK_HEAD.
  const picked = resolveCommit(repository, 'CHERRY_PICK_HEAD') ?? (hasGitFile(repository, 'sequencer') && to)
  const branches = picked ? listRefs(repository, ['--contains', picked, 'refs/heads', 'refs/remotes']) : []
  return [...new Set(branches.map(({ id }) => id))]
}

/** What a push would do to one of a remote's refs. */
export interface Push {
  remote: Destination
  ref: string
  /** What the remote has, and what it would get. Undefined where the ref does not exist. */
  from: string | undefined
  to: string | undefined
  /** `unseen`: the remote is at a commit that we lack, so a plain push and a forced one look alike. */
  effect: 'create' | 'advance' | 'rewrite' | 'delete' | 'unseen'
}

/** For tips that are both here. */
export function effectOfPush(place: GitPlace, { from, to }: Pick<Push, 'from' | 'to'>): Push['effect'] {
  if (!from || !to) return to ? 'create' : 'delete'
  return isAncestor(place, from, to) ? 'advance' : 'rewrite'
}
