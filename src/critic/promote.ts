import { join } from 'node:path'
import { attempt, messageOf, UserError } from '../errors.js'
import { isLocked, withLock } from '../fs/lock.js'
import { decideGate } from '../gate/check.js'
import type { GateDecision } from '../gate/decision.js'
import { isAncestor, resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { isSandboxBranch } from '../policy/branches.js'
import { loadPolicy } from '../policy/in-force.js'
import type { Policy } from '../policy/schema.js'
import { openStore, stateFolderOf } from '../state/store.js'
import { warn } from '../text/streams.js'
import { approveReviewed } from './approval.js'
import { branchSubject, branchTip } from './git-subject.js'
import type { Review } from './library.js'
import type { MergePlan } from './merge.js'
import { carryOutMerge, planMerge } from './merge.js'
import { removeItem } from './queue-store.js'
import { review } from './review.js'
import type { Subject } from './subject.js'

// A team's own merge hooks may run its tests.
const MERGE_LOCK = { waitMs: 60_000, staleMs: 30 * 60_000 }
const lockOf = (repository: Repository): string => join(stateFolderOf(repository), 'promote.lock')

/** `commit` is the target's tip once it holds the branch, and null where the review did not approve. */
export type Promotion = { closed: GateDecision } | (Review & { target: string; commit: string | null })

const ALREADY_MERGED: Review = {
  verdict: 'approved',
  confidence: null,
  findings: [],
  cause: 'already-merged',
  reason: 'The branch is already merged.',
  queueId: null,
}

export async function promote(repository: Repository, branch: string, feature: string): Promise<Promotion> {
  const gate = await decideGate(repository, feature)
  if (!gate.open) return { closed: gate }
  const inForce = await loadPolicy(repository)
  for (const warning of inForce.warnings) warn(warning)
  const { name: target, localRef } = inForce.defaultBranch
  // From here on the branch is this commit, however its name moves.
  const tip = branchTip(repository, branch)
  requireSandbox(repository, inForce.policy, branch)
  if (isAncestor(repository, tip, localRef)) {
    return { ...ALREADY_MERGED, target, commit: resolveCommit(repository, localRef) ?? null }
  }
  requireMergeable(repository, target, branch, tip)
  const subject = await branchSubject(repository, inForce, branch, tip)
  const result = await review(repository, inForce.policy, subject, { feature })
  if (result.verdict !== 'approved') return { ...result, target, commit: null }

  // A review takes a while, and the gate may have closed in it.
  const gateNow = await decideGate(repository, feature)
  if (!gateNow.open) return { closed: gateNow }
  const merge = (): string => mergeApproved(repository, inForce.policy, target, { ...subject, tip }, result)
  const commit = withLock(lockOf(repository), merge, MERGE_LOCK)
  // A person's acceptance is now spent. An item that cannot be removed no longer counts, since its commit has landed.
  attempt(() => result.queueId && removeItem(openStore(repository), result.queueId))
  return { ...result, target, commit }
}

/** What cannot be merged costs no review. */
function requireMergeable(repository: Repository, target: string, branch: string, tip: string): void {
  const plan = (): MergePlan => planMerge(repository, target, branch, tip)
  try {
    plan()
  } catch {
    // What looked like a dirty tree may have been another promotion's merge.
    if (isLocked(lockOf(repository))) withLock(lockOf(repository), plan, MERGE_LOCK)
    else plan()
  }
}

function requireSandbox(repository: Repository, policy: Policy, branch: string): void {
  const isRemote =
    !resolveCommit(repository, `refs/heads/${branch}`) && resolveCommit(repository, `refs/remotes/${branch}`)
  if (isSandboxBranch(policy, isRemote ? branch.slice(branch.indexOf('/') + 1) : branch)) return
  throw new UserError(
    `Only a sandbox branch is promoted, and ${branch} matches none of: ${policy.sandbox_branches.join(', ')}`,
  )
}

function mergeApproved(
  repository: Repository,
  policy: Policy,
  target: string,
  subject: Subject & { tip: string },
  result: Review,
): string {
  const { name: branch, tip } = subject
  const plan = planMerge(repository, target, branch, tip)
  // A target that went back would be given commits that nobody reviewed.
  if (!subject.onto || !isAncestor(repository, subject.onto, plan.onto)) {
    throw new UserError(`Nothing was changed: ${target} was rewritten during the review. Run this again.`)
  }
  const reason =
    result.confidence === null ? result.reason : `Approved by the Critic with confidence ${result.confidence}.`
  try {
    approveReviewed(repository, policy, subject, { via: 'promote', reason })
  } catch (error) {
    throw new UserError(`Nothing was changed, since the approval could not be recorded: ${messageOf(error)}`)
  }
  return carryOutMerge(repository, plan, `Promote ${branch}\n\n${reason}`)
}
