import { independentCommits, recentTips } from '../../git/history.js'
import type { Repository } from '../../git/repository.js'
import { isProtectedBranch, isSandboxBranch } from '../../policy/branches.js'
import type { PolicyInForce } from '../../policy/in-force.js'
import { knownTips, type MovingRef, type TrustedTip } from './tips.js'

/** The commits that a branch may take content from. */
export interface Trust {
  /** Their whole history is trusted. */
  tips: string[]
  /** The protected ones, and the branch's own recent ones: a commit of theirs may be backported or replayed. */
  replayable: string[]
  /** The newest reviewed state of this branch and of the default one: what they hold may be copied. */
  currentTips: string[]
  /** Whether a trusted remote has this very branch. */
  hasUpstream: boolean
}

export interface TrustOptions {
  /** Refs that move in the same transaction, and so cannot be read yet. */
  moving?: readonly MovingRef[]
  /** A push checks the local branches, so it trusts the default one only where the remote has nothing to go by. */
  push?: 'creates' | 'updates'
}

export function trustFor(
  repository: Repository,
  inForce: PolicyInForce,
  branch: string | undefined,
  { moving = [], push }: TrustOptions = {},
): Trust {
  const { policy, defaultBranch } = inForce
  const strict = branch !== undefined && isProtectedBranch(policy, branch)
  const isMainLine = (tip: TrustedTip): boolean =>
    tip.branch === defaultBranch.name || isProtectedBranch(policy, tip.branch)
  const all = knownTips(repository, inForce, branch, moving).filter((tip) => !isSandboxBranch(policy, tip.branch))
  const upstream = all.filter((tip) => tip.reviewed && isMainLine(tip))
  // Where nothing is reviewed elsewhere, the local default branch is the last word.
  const standsIn = (tip: TrustedTip): boolean => tip.branch === defaultBranch.name && !defaultBranch.upstream
  const local = all.filter((tip) => tip.local && push !== 'updates' && (strict ? standsIn(tip) : isMainLine(tip)))
  const ids = (tips: TrustedTip[]): string[] => [...new Set(tips.map((tip) => tip.id))]
  const newest = (name: string | undefined): string[] => {
    const reviewed = ids(upstream.filter((tip) => tip.branch === name))
    const withLocal = [...reviewed, ...ids(local.filter((tip) => tip.branch === name))]
    return [...independentCommits(repository, reviewed), ...independentCommits(repository, withLocal)]
  }
  const own = branch && !push ? recentTips(repository, branch) : []
  return {
    tips: [...ids([...upstream, ...local, ...(strict ? [] : all.filter((tip) => !tip.local))]), ...own],
    replayable: [...ids([...upstream, ...local]), ...own],
    currentTips: [...new Set([...new Set([branch, defaultBranch.name])].flatMap(newest))],
    hasUpstream: upstream.some((tip) => tip.branch === branch),
  }
}
