import * as v from 'valibot'
import { section, text, textList } from '../../policy/fields.js'

export const DAY_MS = 86_400_000
export const CONFIG_PATH = '.guardian/config.json'
export const CONFIG_SIZE_LIMIT = 64 * 1024
/** The most that a count of errors, edits or corrections can be set to, since each one counted is stored. */
export const COUNT_LIMIT = 100

// A message here completes the sentence "KEY ...".

const onByDefault = v.optional(v.boolean('must be true or false, with no quotes'), true)

function between(least: number, most: number, fallback: number, isWhole: boolean) {
  const message = `must be a ${isWhole ? 'whole ' : ''}number from ${least} to ${most}, such as ${fallback}`
  const fits = (value: number): boolean => (!isWhole || Number.isInteger(value)) && value >= least && value <= most
  return v.optional(v.pipe(v.number(message), v.check(fits, message)), fallback)
}

const wholeNumber = (fallback: number, least: number, most: number) => between(least, most, fallback, true)
const fraction = (fallback: number, least: number) => between(least, 1, fallback, false)

/** A section that is not a list, which valibot would take for an object with no keys. */
function group<Entries extends v.ObjectEntries>(entries: Entries) {
  const isNoList = v.check((value: unknown) => !Array.isArray(value), 'must be a group of keys')
  return v.optional(v.pipe(v.unknown(), isNoList, section(entries)), {})
}

export const configSchema = group({
  enabled: onByDefault,
  model: v.optional(v.pipe(text, v.regex(/^\w[\w.:@/[\]-]*$/, 'must name a model, such as "haiku"')), 'haiku'),
  sensitivity: group({
    lines_threshold: wholeNumber(50, 0, 1_000_000),
    error_repeat_threshold: wholeNumber(3, 1, COUNT_LIMIT),
    file_churn_threshold: wholeNumber(5, 1, COUNT_LIMIT),
    correction_threshold: wholeNumber(3, 1, COUNT_LIMIT),
    context_warning_percent: fraction(0.7, 0.01),
  }),
  trigger_phrases: group({
    review_needed: textList(['can you review', 'does this look right']),
    struggling: textList(['still not working', 'same error']),
    complexity: textList(['this is complex', 'not sure how to']),
  }),
  auto_review: group({
    enabled: onByDefault,
    always_review: textList(['auth', 'security', 'crypto', 'payment']),
    never_review: textList(['test', 'mock', 'fixture']),
  }),
  learning: group({
    acceptance_rate_target: fraction(0.7, 0),
    adjustment_speed: fraction(0.1, 0),
    memory_window_days: wholeNumber(30, 1, 3650),
  }),
})

/** Keys are spelled as in the file. */
export type Config = v.InferOutput<typeof configSchema>

export function defaultConfig(): Config {
  return v.parse(configSchema, {})
}

/** The time before which nothing is remembered. */
export function memoryStart(config: Config, now: number): number {
  return now - config.learning.memory_window_days * DAY_MS
}
