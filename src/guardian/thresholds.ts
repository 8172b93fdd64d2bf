import * as v from 'valibot'
import { COUNT_LIMIT, type Config } from './config/schema.js'
import { type Guardian, newest, recordFile } from './memory.js'

/** Each trigger, with the key under `sensitivity` that sets its threshold. */
export const THRESHOLD_KEYS = {
  'code-volume': 'lines_threshold',
  'repeated-error': 'error_repeat_threshold',
  'file-churn': 'file_churn_threshold',
  'repeated-correction': 'correction_threshold',
  'context-bloat': 'context_warning_percent',
} as const satisfies Record<string, keyof Config['sensitivity']>

export type Trigger = keyof typeof THRESHOLD_KEYS
export const TRIGGERS = Object.keys(THRESHOLD_KEYS) as Trigger[]

/** How far learning may take a threshold from its configured value. */
export const FACTOR_BOUNDS = { least: 0.5, most: 3 }
const HIGHEST_CONTEXT_SHARE = 0.95

const factorSchema = v.object({
  at: v.number(),
  trigger: v.picklist(TRIGGERS),
  fileType: v.optional(v.string()),
  factor: v.pipe(v.number(), v.minValue(FACTOR_BOUNDS.least), v.maxValue(FACTOR_BOUNDS.most)),
})

/** What feedback has made of one threshold, as a multiple, so that it follows a change of the configured value. */
export type LearnedFactor = v.InferOutput<typeof factorSchema>

export const learnedFactors = recordFile('learned.jsonl', factorSchema, newest(100))

export type Thresholds = (trigger: Trigger, fileType?: string) => number

/** The thresholds in force. A file type with no factor of its own follows its trigger's. */
export function loadThresholds(guardian: Guardian): Thresholds {
  const factors = guardian.config.learning.adjustment_speed > 0 ? learnedFactors.read(guardian) : []
  return (trigger, fileType) => {
    const factorFor = (type: string | undefined): number | undefined =>
      factors.find((learned) => learned.trigger === trigger && learned.fileType === type)?.factor
    const configured = guardian.config.sensitivity[THRESHOLD_KEYS[trigger]]
    const factor = factorFor(fileType) ?? factorFor(undefined) ?? 1
    return factor === 1 ? configured : scaled(trigger, configured, factor)
  }
}

function scaled(trigger: Trigger, configured: number, factor: number): number {
  const value = configured * factor
  if (trigger === 'code-volume') return Math.round(value)
  if (trigger === 'context-bloat') {
    return Math.min(Math.round(value * 100) / 100, Math.max(configured, HIGHEST_CONTEXT_SHARE))
  }
  // Once is no repetition.
  return Math.min(COUNT_LIMIT, Math.max(Math.round(value), Math.min(configured, 2)))
}
