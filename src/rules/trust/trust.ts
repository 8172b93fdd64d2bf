import { readConfig } from '../../git/config.js'
import { independentCommits, recentTips } from '../../git/history.js'
import { branchOf, listRefs, type Ref } from '../../git/refs.js'
import { listRemotes, type Remote } from '../../git/remotes.js'
import type { Repository } from '../../git/repository.js'
import { isProtectedBranch, isSandboxBranch } from '../../policy/branches.js'
import type { PolicyInForce } from '../../policy/in-force.js'
import { lastFetched } from './fetch-head.js'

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

export type MovingRef = Pick<Ref, 'name' | 'id'>

interface TrustedTip {
  id: string
  branch: string
  /** Whether a remote that reviews this branch holds it. A contributor's main is not reviewed. */
  reviewed: boolean
  local: boolean
}

/** Every branch tip that this repository knows of, as seen from the branch being judged. */
function knownTips(
  repository: Repository,
  { policy, defaultBranch }: PolicyInForce,
  judged: string | undefined,
  moving: readonly MovingRef[],
): TrustedTip[] {
  const remotes = listRemotes(repository)
  const config = readConfig(repository)
  const reviewers = (branch: string): (string | undefined)[] => [
    'origin',
    'upstream',
    ...[branch, defaultBranch.name].map((name) => config.get(`branch.${name}.remote`)?.at(-1)),
  ]
  const refs = listRefs(repository, ['refs/heads', 'refs/remotes']).filter((ref) => !ref.target)
  const tracked = refs.find((ref) => ref.name === `refs/heads/${judged}`)?.upstream

  const fromRefs = [...refs, ...moving].flatMap(({ name, id }): TrustedTip[] => {
    const localBranch = branchOf(name)
    if (localBranch !== undefined) return [{ id, branch: localBranch, reviewed: false, local: true }]
    const { remote, branch } = splitTrackingRef(name, remotes)
    // A protected branch may track one of another name.
    const isOwn = name === tracked && judged && isProtectedBranch(policy, judged) && !isSandboxBranch(policy, branch)
    return [
      {
        id,
        branch: isOwn ? judged : branch,
        reviewed: Boolean(isOwn) || reviewers(branch).includes(remote),
        local: false,
      },
    ]
  })
  const fromFetch = lastFetched(repository).map(({ id, branch = defaultBranch.name, url }): TrustedTip => {
    const reviewed = remotes.some((remote) => remote.urls.includes(url) && reviewers(branch).includes(remote.name))
    return { id, branch, reviewed, local: false }
  })
  return [...fromRefs, ...fromFetch]
}

function splitTrackingRef(ref: string, remotes: readonly Remote[]): { remote: string; branch: string } {
  const rest = ref.slice('refs/remotes/'.length)
  const remote = remotes.findLast(({ name }) => rest.startsWith(`${name}/`))?.name ?? rest.split('/')[0] ?? ''
  return { remote, branch: rest.slice(remote.length + 1) }
}
