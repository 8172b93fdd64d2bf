import { type Commit, commitsBeyond } from '../../git/history.js'
import { type Loss, lossesBetween, roughSizes } from '../../git/losses.js'
import type { GitPlace } from '../../git/run.js'
import { automaticMerge } from '../../git/three-way.js'
import type { Policy } from '../../policy/schema.js'
import { countsAsDeletion, isMassDeletion, sizeOf } from './size.js'

export interface LargeDeletion {
  commit: string
  losses: Loss[]
}

/** The commits from `from` to `to` that delete more than the policy allows, leaving out those that `known` have. */
export function largeDeletions(
  place: GitPlace,
  policy: Policy,
  from: string,
  to: string,
  known: readonly string[],
): LargeDeletion[] {
  const commits = commitsBeyond(place, to, [from, ...known])
  if (commits.length === 0) return []
  const rough = roughSizes(
    place,
    commits.map(({ id }) => id),
  )
  const isLarge = (losses: Loss[]): boolean => isMassDeletion(policy, sizeOf(losses))
  let net: Loss[] | undefined
  const lossesOf = ({ id, parents }: Commit): Loss[] => {
    const [first, second] = parents
    if (!first) return []
    if (!second) return isMassDeletion(policy, rough.get(id) ?? sizeOf([])) ? countedLosses(place, first, id) : []
    // A merge answers for what it deletes beyond what its parents did, as far as the branch really loses it.
    const automatic = parents.length === 2 && automaticMerge(place, first, second)
    const own = (automatic ? [automatic] : parents).map((side) => countedLosses(place, side, id)).reduce(common)
    if (!isLarge(own)) return []
    net ??= countedLosses(place, from, to)
    return common(net, own)
  }
  return commits
    .map((commit) => ({ commit: commit.id, losses: lossesOf(commit) }))
    .filter(({ losses }) => isLarge(losses))
}

export function countedLosses(place: GitPlace, from: string, to: string): Loss[] {
  return lossesBetween(place, from, to).filter(countsAsDeletion)
}

function common(some: Loss[], others: Loss[]): Loss[] {
  const lines = new Map(others.map((loss) => [loss.path, loss.lines]))
  return some
    .filter(({ path }) => lines.has(path))
    .map((loss) => ({ ...loss, lines: Math.min(loss.lines, lines.get(loss.path) ?? 0) }))
}
