import type { Change, Content } from '../../git/changes.js'
import type { MergeContents } from '../../git/three-way.js'

type Step = Pick<Change, 'from' | 'to'>

/** Whether trusted steps lead from one of `starts` to `target`, one after another or by clean three-way merges. */
export function stepsExplain(
  starts: readonly Content[],
  steps: readonly Step[],
  target: Content,
  merge: MergeContents,
): boolean {
  if (steps.length === 0) return starts.includes(target)
  if (reachable(starts, steps).has(target)) return true
  if (target === null) return false
  // Two edits of one line merge only when taken as one step.
  const joined = [...new Set(steps.map((step) => step.from))].flatMap((from) =>
    [...reachable([from], steps)].filter((to) => to !== from).map((to) => ({ from, to })),
  )
  let results = [...new Set(starts)]
  for (const { from, to } of joined) {
    const targetHoldsStep = merge(from, target, to) === target
    if (!targetHoldsStep) continue
    results = results.map((result) => merge(from, result, to) ?? result)
    if (results.includes(target)) return true
  }
  return false
}

function reachable(starts: readonly Content[], steps: readonly Step[]): Set<Content> {
  const reached = new Set(starts)
  for (const content of reached) for (const step of steps) if (step.from === content) reached.add(step.to)
  return reached
}
