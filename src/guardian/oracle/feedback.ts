import * as v from 'valibot'
import type { Config } from '../config/schema.js'
import { type Guardian, newest, recordFile } from '../memory.js'
import { FACTOR_BOUNDS, type LearnedFactor, learnedFactors, TRIGGERS } from '../thresholds.js'

const DECISION_LIMIT = 5_000
/** A threshold moves only on this many decisions within the memory window. */
const EVIDENCE_NEEDED = 5
const LOWER_ABOVE = 0.9
const RAISE_BELOW = 0.5
/** Until a category has this many responses, the prior stands in for the missing ones. */
const FULL_HISTORY = 10
const PRIOR = 0.8

const decisionSchema = v.object({
  at: v.number(),
  accepted: v.boolean(),
  trigger: v.picklist(TRIGGERS),
  /** Only a review's suggestions have one. */
  category: v.optional(v.string()),
  fileType: v.optional(v.string()),
})

export type Decision = v.InferOutput<typeof decisionSchema>

export const decisions = recordFile('feedback.jsonl', decisionSchema, newest(DECISION_LIMIT))

export interface FeedbackTally {
  accepted: number
  total: number
  /** Null with no decisions. */
  rate: number | null
}

export function tally(some: readonly Decision[]): FeedbackTally {
  const accepted = some.filter((decision) => decision.accepted).length
  return { accepted, total: some.length, rate: some.length > 0 ? accepted / some.length : null }
}

export function tallyBy(
  all: readonly Decision[],
  key: 'category' | 'fileType' | 'trigger',
): Record<string, FeedbackTally> {
  const names = [...new Set(all.flatMap((decision) => decision[key] ?? []))].sort()
  return Object.fromEntries(names.map((name) => [name, tally(all.filter((decision) => decision[key] === name))]))
}

/**
 * A suggestion's own confidence, scaled by how its category is received. One response counts once, however many
 * suggestions it settled: a single "r" must not silence a category.
 */
export function learnedConfidence(
  all: readonly Decision[],
  { category, confidence }: { category: string; confidence: number },
): number {
  const responses = new Map<number, Decision[]>()
  for (const made of all)
    if (made.category === category) responses.set(made.at, [...(responses.get(made.at) ?? []), made])
  const accepted = [...responses.values()].reduce((sum, made) => sum + (tally(made).rate ?? 0), 0)
  const missing = Math.max(0, FULL_HISTORY - responses.size)
  const rate = (accepted + PRIOR * missing) / (responses.size + missing)
  return Math.round(Math.min(1, (confidence * rate) / PRIOR) * 1000) / 1000
}

/** Records one response, and takes one step with each threshold that it bears on. */
export function recordDecisions(guardian: Guardian, made: readonly Omit<Decision, 'at'>[]): void {
  if (made.length === 0) return
  const at = guardian.now()
  decisions.update(guardian, (all) => [...all, ...made.map((decision) => ({ ...decision, at }))])
  const history = decisions.read(guardian)
  const scopes = made.flatMap(({ trigger, fileType }) => [{ trigger }, { trigger, fileType }])
  const distinct = [...new Map(scopes.map((scope) => [JSON.stringify(scope), scope as Scope])).values()]
  learnedFactors.update(guardian, (factors) => {
    const stepped = distinct.flatMap((scope) => {
      const { total, rate } = tally(history.filter((decision) => covers(scope, decision)))
      if (rate === null || total < EVIDENCE_NEEDED) return []
      const before = factors.find((factor) => isSame(scope, factor))?.factor ?? 1
      return [{ ...scope, at, factor: nextFactor(before, rate, guardian.config.learning) }]
    })
    return [...factors.filter((factor) => !stepped.some((step) => isSame(step, factor))), ...stepped]
  })
}

type Scope = Pick<LearnedFactor, 'trigger' | 'fileType'>

const isSame = (one: Scope, other: Scope): boolean => one.trigger === other.trigger && one.fileType === other.fileType
const covers = (scope: Scope, decision: Decision): boolean =>
  scope.trigger === decision.trigger && (scope.fileType === undefined || scope.fileType === decision.fileType)

/** A full step of `adjustment_speed` at 0% or 100% acceptance, and a smaller one the nearer the target is. */
function nextFactor(factor: number, rate: number, learning: Config['learning']): number {
  const { acceptance_rate_target: target, adjustment_speed: speed } = learning
  let pull = 0
  if (rate > Math.max(LOWER_ABOVE, target)) pull = (target - rate) / (1 - target)
  if (rate < Math.min(RAISE_BELOW, target)) pull = (target - rate) / target
  return Math.min(FACTOR_BOUNDS.most, Math.max(FACTOR_BOUNDS.least, factor * (1 + speed * pull)))
}
