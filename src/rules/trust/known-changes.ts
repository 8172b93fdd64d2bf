import { type Change, diffCommits } from '../../git/changes.js'
import { commitsTouching } from '../../git/history.js'
import { mergeBase } from '../../git/refs.js'
import type { Approval } from '../approvals/local.js'
import type { Update } from '../update.js'

const COMMITS_SEARCHED = 500
const APPROVALS_CHECKED_SINGLY = 10

/** For each path, the changes that need no new approval: approved ones, backports, and those that a rebase replays. */
export function knownChanges(update: Update, paths: readonly string[]): Map<string, Change[]> {
  const wanted = new Set(paths)
  const elsewhere = changesIn(update, [update.from, ...update.trust.replayable], [update.to], wanted)
  const known = new Map<string, Change[]>()
  for (const change of [...liveApprovals(update, wanted), ...elsewhere]) {
    const ofPath = known.get(change.path)
    if (ofPath) ofPath.push(change)
    else known.set(change.path, [change])
  }
  return known
}

function changesIn({ repository }: Update, from: string[], notFrom: string[], paths: ReadonlySet<string>): Change[] {
  const commits = commitsTouching(repository, { from, notFrom }, [...paths], COMMITS_SEARCHED)
  return diffCommits(repository, commits, (path) => paths.has(path))
}

/** An approved change that has landed on the branch is spent: after a revert it needs approving again. */
function liveApprovals(update: Update, paths: ReadonlySet<string>): Change[] {
  const isRelevant = (change: Change): boolean => paths.has(change.path)
  const approvals = update.approvals().filter((approval) => approval.changes.some(isRelevant))
  const kept = approvals.length > 0 && mergeBase(update.repository, update.from, update.to)
  const landed = new Map<Approval['onto'], Set<string>>()
  const keyOf = (change: Change): string => `${change.to} ${change.path}`
  const landedSince = (onto: Approval['onto']): Set<string> => {
    const found =
      landed.get(onto) ?? new Set(kept ? changesIn(update, [kept], onto ? [onto] : [], paths).map(keyOf) : [])
    landed.set(onto, found)
    return found
  }
  return approvals.toReversed().flatMap(({ onto, changes }, age) => {
    const spent = landedSince(age < APPROVALS_CHECKED_SINGLY ? onto : (approvals[0]?.onto ?? null))
    return changes.filter((change) => isRelevant(change) && !spent.has(keyOf(change)))
  })
}
