import { type Change, type Content, diffCommits, diffTrees } from '../../git/changes.js'
import { commitsTouching } from '../../git/history.js'
import { mergeBase, resolveCommit } from '../../git/refs.js'
import type { Update } from '../update.js'
import type { Approval } from './local.js'

const COMMITS_SEARCHED = 500
const NEWEST_OF_A_PATH = 10

export const keyOf = ({ path, from, to }: Change): string => `${from} ${to} ${path}`

/**
 * The changes to these paths that this clone has approved, newest first. One that has landed on the branch is spent:
 * after a revert it needs approving again. Only a path's newest approvals are all looked at, so that the cost does not
 * grow with the years. An older one counts where it leads straight to the new content, or to an approval that counts.
 */
export function liveApprovals(update: Update, paths: ReadonlySet<string>): Change[] {
  const approvals = update.approvals().filter(({ changes }) => changes.some(({ path }) => paths.has(path)))
  if (approvals.length === 0) return []
  const isSpent = spentCheck(update, paths)
  const changed =
    approvals.length > NEWEST_OF_A_PATH
      ? diffTrees(update.repository, update.from, update.to, (path) => paths.has(path))
      : []
  const ofPath = new Map(changed.map(({ path, to }) => [path, { count: 0, wanted: new Set<Content>([to]) }]))
  const seen = new Set<string>()
  return approvals.toReversed().flatMap(({ onto, changes }) =>
    changes.filter((change) => {
      if (!paths.has(change.path) || seen.has(keyOf(change))) return false
      seen.add(keyOf(change))
      const state = ofPath.get(change.path) ?? { count: 0, wanted: new Set<Content>() }
      ofPath.set(change.path, state)
      if ((++state.count > NEWEST_OF_A_PATH && !state.wanted.has(change.to)) || isSpent(change, onto)) return false
      state.wanted.add(change.from)
      return true
    }),
  )
}

function spentCheck(
  { repository, from, to }: Update,
  paths: ReadonlySet<string>,
): (change: Change, onto: Approval['onto']) => boolean {
  const kept = mergeBase(repository, from, to)
  const searched = new Map<Approval['onto'], Set<string> | 'too many'>()
  const landedSince = (onto: Approval['onto']): Set<string> | 'too many' => {
    const range = { from: kept ? [kept] : [], notFrom: onto ? [onto] : [] }
    const commits = kept && kept !== onto ? commitsTouching(repository, range, [...paths], COMMITS_SEARCHED) : []
    // Without its starting commit the search ran through all history, and its length says nothing.
    if (commits.length === COMMITS_SEARCHED && onto && resolveCommit(repository, onto)) return 'too many'
    return new Set(diffCommits(repository, commits, (path) => paths.has(path)).map(({ path, to }) => `${to} ${path}`))
  }
  return ({ path, to }, onto) => {
    const landed = searched.get(onto) ?? landedSince(onto)
    searched.set(onto, landed)
    return landed === 'too many' || landed.has(`${to} ${path}`)
  }
}
