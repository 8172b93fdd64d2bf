import { readConfig } from '../../git/config.js'
import { branchOf, listRefs, type Ref } from '../../git/refs.js'
import { listRemotes, type Remote } from '../../git/remotes.js'
import type { Repository } from '../../git/repository.js'
import { isProtectedBranch, isSandboxBranch } from '../../policy/branches.js'
import type { PolicyInForce } from '../../policy/in-force.js'
import { lastFetched } from './fetch-head.js'

export type MovingRef = Pick<Ref, 'name' | 'id'>

export interface TrustedTip {
  id: string
  branch: string
  /** Whether a remote that reviews this branch holds it. A contributor's main is not reviewed. */
  reviewed: boolean
  local: boolean
}

/** Every branch tip that this repository knows of, as seen from the branch being judged. */
export function knownTips(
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
