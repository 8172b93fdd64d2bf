import type { Policy } from '../policy/schema.js'
import { plural } from '../text/words.js'
import type { Samples } from './state.js'

export const MANUAL_TRIGGER = 'user_manual_disable_request'

const DAY_MS = 24 * 60 * 60 * 1000
const WEEK_MS = 7 * DAY_MS

type Limits = Policy['auto_disable']

/** How near one trigger is. `value` and `threshold` are fractions; `value` is null with nothing to measure. */
export interface TriggerReading {
  trigger: string
  value: number | null
  threshold: number
  samples: number
  reached: boolean
  summary: string
}

// Rounded, or a fall from 0.9 to 0.72 would be a hair more than 20%.
const ratio = (part: number, whole: number): number => Math.round((part / whole) * 1e12) / 1e12
const percent = (value: number): string => `${Number((value * 100).toFixed(2))}%`
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

const shortfall = (samples: number, limits: Limits): string =>
  samples < limits.min_samples ? `, once there are ${limits.min_samples}` : ''

/** Only the samples that can still count. */
export function recentSamples(samples: Samples, limits: Limits, now: number): Samples {
  return {
    audits: samples.audits.filter(({ at }) => now - at <= DAY_MS),
    evals: samples.evals.filter(({ at }) => now - at <= WEEK_MS),
    reviews: samples.reviews.slice(-Math.max(limits.recent_reviews, limits.min_samples)),
    enabled: samples.enabled,
  }
}

function auditReading({ audits }: Samples, { audit_drop: threshold }: Limits): TriggerReading {
  const latest = audits.at(-1)?.score
  const peak = audits.reduce((highest, { score }) => Math.max(highest, score), 0)
  const value = latest === undefined ? null : peak && ratio(peak - latest, peak)
  const seen =
    value === null
      ? 'no audit score within a day'
      : `audit score ${latest}, down ${percent(value)} from ${peak} within a day`
  return {
    trigger: 'vault_corruption_detected',
    value,
    threshold,
    samples: audits.length,
    reached: value !== null && value > threshold,
    summary: `${seen}; trips above ${percent(threshold)}`,
  }
}

function rejectReading({ reviews }: Samples, limits: Limits): TriggerReading {
  const rejected = reviews.filter(Boolean).length
  const samples = reviews.length
  const value = samples === 0 ? null : ratio(rejected, samples)
  const seen =
    value === null ? 'no reviews' : `${rejected} of ${plural(samples, 'recent review')} rejected (${percent(value)})`
  return {
    trigger: 'critic_reject_rate_above_30pct',
    value,
    threshold: limits.reject_rate,
    samples,
    reached: value !== null && rejected > 0 && samples >= limits.min_samples && value >= limits.reject_rate,
    summary: `${seen}; trips at ${percent(limits.reject_rate)}${shortfall(samples, limits)}`,
  }
}

function evalReading({ evals }: Samples, limits: Limits): TriggerReading {
  const passed = sum(evals.map((run) => run.passed))
  const samples = sum(evals.map((run) => run.total))
  const value = samples === 0 ? null : ratio(passed, samples)
  const seen =
    value === null
      ? 'no cases within a week'
      : `${passed} of ${plural(samples, 'case')} passed within a week (${percent(value)})`
  return {
    trigger: 'eval_quality_drop_below_threshold',
    value,
    threshold: limits.eval_pass_rate,
    samples,
    reached: value !== null && samples >= limits.min_samples && value < limits.eval_pass_rate,
    summary: `${seen}; trips under ${percent(limits.eval_pass_rate)}${shortfall(samples, limits)}`,
  }
}

export function measureTriggers(
  samples: Samples,
  limits: Limits,
  now: number,
): Record<'audit' | 'review' | 'eval', TriggerReading> {
  const recent = recentSamples(samples, limits, now)
  return {
    audit: auditReading(recent, limits),
    review: rejectReading(recent, limits),
    eval: evalReading(recent, limits),
  }
}
