import { type Change, type Content, diffTrees } from '../../git/changes.js'
import { mergeBases } from '../../git/history.js'
import { mergeBase } from '../../git/refs.js'
import type { PathMatcher } from '../../policy/forbidden-targets.js'
import { knownChanges } from '../trust/known-changes.js'
import type { Update } from '../update.js'

/** What is known about one forbidden path that a branch would change. */
export interface TargetFacts {
  change: Change
  /** What it holds in the trusted commits that the new tip builds on. */
  bases: Content[]
  /** Changes to it that are approved, reviewed upstream, or already on the branch. Newest first. */
  steps: Change[]
}

/** The forbidden paths that would change to something that no trusted commit simply holds. */
export function gatherTargets(update: Update, isForbidden: PathMatcher): TargetFacts[] {
  const { repository, from, to, trust } = update
  let changes = diffTrees(repository, from, to, isForbidden)
  if (changes.length === 0) return []
  const paths = new Set(changes.map(({ path }) => path))
  const differences = (older: string, newer: string): Map<string, Change> =>
    new Map(diffTrees(repository, older, newer, (path) => paths.has(path)).map((change) => [change.path, change]))

  const bases = mergeBases(repository, to, [from, ...trust.tips]).filter((base) => base !== from)
  const sinceBases = bases.map((base) => differences(base, to))
  for (const differing of sinceBases) changes = changes.filter(({ path }) => differing.has(path))
  for (const differing of trust.currentTips.map((tip) => differences(tip, to)))
    changes = changes.filter((change) => differing.has(change.path) || undoesInstall(update, change))
  if (changes.length === 0) return []

  const broughtByBases = bases.flatMap((base) => {
    const fork = mergeBase(repository, from, base)
    return fork ? [differences(fork, base)] : []
  })
  const known = knownChanges(update, changes)
  return changes.map((change) => ({
    change,
    bases: sinceBases.map((differing) => differing.get(change.path)?.from ?? null),
    steps: [...broughtByBases.flatMap((brought) => brought.get(change.path) ?? []), ...(known.get(change.path) ?? [])],
  }))
}

/** Until an agent's wiring is pushed, the upstream lacks it. Copying that would switch the guard off. */
function undoesInstall({ approvals }: Update, { path, to }: Change): boolean {
  return approvals().some(
    ({ via, changes }) => via === 'install' && changes.some((own) => own.path === path && own.from === to),
  )
}
