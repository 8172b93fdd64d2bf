import * as v from 'valibot'
import { nameList, section, textList } from '../fields.js'
import { FEATURE_NAME, FEATURE_NAME_RULE } from '../variables.js'

const FEATURE_KINDS = [
  'rsi',
  'auto-promotion',
  'skill-suggestion',
  'code-self-modification',
  'wiki-edits',
  'skill-registration',
  'read-only-evaluation',
] as const

export type FeatureKind = (typeof FEATURE_KINDS)[number]

const LONG_NAMES = new Map([
  ['automatic-wiki-edits', 'wiki-edits'],
  ['skill-suggestion-without-confirmation', 'skill-suggestion'],
])
const KIND_RULE = `must be one of ${FEATURE_KINDS.join(', ')}`

/** A kind may also be written as in prose: "RSI", "code self-modification". */
const kind = v.pipe(
  v.string(KIND_RULE),
  v.transform((written) => written.toLowerCase().replace(/[ _]/g, '-')),
  v.transform((name) => LONG_NAMES.get(name) ?? name),
  v.picklist(FEATURE_KINDS, KIND_RULE),
)

const FRACTION_RULE = 'must be a number from 0 to 1, such as 0.3 for 30%'
export const fraction = v.pipe(v.number(FRACTION_RULE), v.minValue(0, FRACTION_RULE), v.maxValue(1, FRACTION_RULE))

export function wholeNumberBetween(least: number, most: number): v.GenericSchema<number> {
  const rule = `must be a whole number from ${least} to ${most}`
  return v.pipe(v.number(rule), v.integer(rule), v.minValue(least, rule), v.maxValue(most, rule))
}

const FEATURES_RULE = 'must name each feature as a key, such as "rsi: { kind: rsi }"'

const feature = v.strictObject(
  {
    kind,
    preconditions: textList(),
    scripts: nameList(),
  },
  'must be a group of keys, such as "kind: rsi"',
)

export const gateKeys = {
  features: v.nullish(
    v.pipe(
      v.unknown(),
      v.check((value) => !Array.isArray(value), FEATURES_RULE),
      v.record(v.pipe(v.string(), v.regex(FEATURE_NAME, FEATURE_NAME_RULE)), feature, FEATURES_RULE),
    ),
    {},
  ),
  auto_disable: section({
    audit_drop: v.optional(fraction, 0.2),
    reject_rate: v.optional(fraction, 0.3),
    recent_reviews: v.optional(wholeNumberBetween(1, 1000), 20),
    eval_pass_rate: v.optional(fraction, 0.7),
    min_samples: v.optional(wholeNumberBetween(1, 1000), 10),
  }),
}
