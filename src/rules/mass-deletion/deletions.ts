import { type Commit, commitsBeyond } from '../../git/history.js'
import type { Deletion } from '../../git/losses.js'
import { lossesBetween, roughSizes } from '../../git/losses.js'
import { automaticMerge } from '../../git/three-way.js'
import { gitignoreMatcher } from '../../policy/forbidden-targets.js'
import { isApprovalFile } from '../../policy/paths.js'
import type { Policy } from '../../policy/schema.js'
import { isLockFile } from '../../text/lock-file.js'
import type { Update } from '../update.js'

/** Past this, merges are first sized in bulk. That reads what they bring, which a partial clone has to download. */
const FEW_MERGES = 10

export interface LargeDeletion {
  commit: string
  losses: Deletion[]
}

/** The new commits that delete more than the policy allows. */
export function largeDeletions({ repository, policy, ignoreCase, from, to, trust }: Update): LargeDeletion[] {
  const commits = commitsBeyond(repository, to, [from, ...trust.tips])
  if (commits.length === 0) return []
  const { ignore } = policy.mass_deletion
  const isIgnored = gitignoreMatcher(ignore, ignoreCase)
  const counted = (before: string, after: string): Deletion[] =>
    lossesBetween(repository, before, after).filter(
      ({ path }) => !isLockFile(path) && !isApprovalFile(path) && !(ignore.length > 0 && isIgnored(path)),
    )
  const isLarge = (losses: Deletion[]): boolean => isMassDeletion(policy, sizeOf(losses))
  const plain = commits.filter(({ parents }) => parents.length < 2)
  const hasManyMerges = commits.length - plain.length > FEW_MERGES
  const compared = parentsToCompare(hasManyMerges ? commits : plain, from)
  const rough = roughSizes(repository, compared)
  let net: Deletion[] | undefined
  const netLosses = (): Deletion[] => {
    net ??= counted(from, to)
    return net
  }
  const lossesOf = ({ id, parents: [first, second, ...others] }: Commit): Deletion[] => {
    if (!first || (compared.has(id) && !isMassDeletion(policy, rough.get(id) ?? sizeOf([])))) return []
    if (!second) return counted(first, id)
    // A merge answers for what it deletes beyond what its parents did, as far as the branch really loses it.
    if (hasManyMerges && !isLarge(netLosses())) return []
    const automatic = others.length === 0 && automaticMerge(repository, first, second)
    const sides = automatic ? [automatic] : [first, second, ...others]
    const own = sides.map((side) => counted(side, id)).reduce(common)
    return isLarge(own) ? common(netLosses(), own) : []
  }
  return commits
    .map((commit) => ({ commit: commit.id, losses: lossesOf(commit) }))
    .filter(({ losses }) => isLarge(losses))
}

/** For each commit, a parent against which all that it costs the branch shows. A merge needs one that follows `from`. */
function parentsToCompare(commits: readonly Commit[], from: string): Map<string, string> {
  const descendants = new Set([from])
  const compared = new Map<string, string>()
  for (const { id, parents } of commits.toReversed()) {
    const following = parents.find((parent) => descendants.has(parent))
    if (following) descendants.add(id)
    const parent = parents.length === 1 ? parents[0] : following
    if (parent) compared.set(id, parent)
  }
  return compared
}

function common(some: Deletion[], others: Deletion[]): Deletion[] {
  const lines = new Map(others.map((loss) => [loss.path, loss.lines]))
  return some
    .filter(({ path }) => lines.has(path))
    .map((loss) => ({ ...loss, lines: Math.min(loss.lines, lines.get(loss.path) ?? 0) }))
}

export interface DeletionSize {
  files: number
  lines: number
}

export function sizeOf(losses: readonly Deletion[]): DeletionSize {
  return {
    files: losses.reduce((sum, loss) => sum + (loss.to === null ? 1 : 0), 0),
    lines: losses.reduce((sum, loss) => sum + loss.lines, 0),
  }
}

export function isMassDeletion({ mass_deletion: limit }: Policy, size: DeletionSize): boolean {
  return size.files > limit.files || size.lines > limit.lines
}
