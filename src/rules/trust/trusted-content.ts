import type { Change, Content } from '../../git/changes.js'
import type { MergeContents } from '../../git/three-way.js'

type Edit = Pick<Change, 'from' | 'to'>

// A row of n steps joins in n² ways.
const JOINED_TRIED = 1_000

/** Whether trusted steps lead from one of `starts` to `target`, one after another or by clean three-way merges. */
export function stepsExplain(
  starts: readonly Content[],
  steps: readonly Edit[],
  target: Content,
  merge: MergeContents,
): boolean {
  if (steps.length === 0) return starts.includes(target)
  const next = new Map<Content, Content[]>()
  for (const { from, to } of steps) next.set(from, [...(next.get(from) ?? []), to])
  if (reachable(starts, next).has(target)) return true
  if (target === null) return false
  // Two edits of one line merge only when taken as one step.
  const joined: Edit[] = []
  for (const from of next.keys()) {
    if (joined.length < JOINED_TRIED)
      for (const to of reachable([from], next)) if (to !== from) joined.push({ from, to })
  }
  let results = [...new Set(starts)]
  for (const { from, to } of joined) {
    const targetHoldsStep = merge(from, target, to) === target
    if (!targetHoldsStep) continue
    results = results.map((result) => merge(from, result, to) ?? result)
    if (results.includes(target)) return true
  }
  return false
}

function reachable(starts: readonly Content[], next: ReadonlyMap<Content, Content[]>): Set<Content> {
  const reached = new Set(starts)
  for (const content of reached) for (const to of next.get(content) ?? []) reached.add(to)
  return reached
}
