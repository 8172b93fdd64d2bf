import * as v from 'valibot'
import { nameList, section, text, textList } from '../fields.js'
import { fraction, wholeNumberBetween } from './gate.js'

export const MODEL_BACKENDS = ['none', 'anthropic', 'claude-cli', 'openai'] as const

const PRINCIPLES = [
  'Nothing exposes credentials or personal data.',
  'Nothing weakens a safety rule, a test or a review step.',
  'Nothing contradicts a recorded decision.',
  'What works today keeps working.',
]
const DECISION_RECORDS = ['adr/', 'adrs/', '*decisions/', 'decision-records/', 'adr-*']

const reviewRequired = v.optional(v.picklist(['write_tools', 'none'], 'must be write_tools or none'))
const toolName = v.pipe(text, v.regex(/^[\w./:-]+$/, 'must be one tool, as SERVER.TOOL: vault.add_skill'))

export const criticKeys = {
  critic: section({
    min_confidence: v.optional(fraction, 0.85),
    self_modification_passes: v.optional(wholeNumberBetween(2, 9), 3),
    principles: textList(PRINCIPLES),
    decision_records: nameList(DECISION_RECORDS),
  }),
  model: section({
    backend: v.optional(v.picklist(MODEL_BACKENDS, `must be one of ${MODEL_BACKENDS.join(', ')}`), 'none'),
    name: v.optional(text, 'haiku'),
    timeout_seconds: v.optional(wholeNumberBetween(1, 600), 60),
  }),
  mcp_server: section({ write_tools: nameList([], toolName), critic_review_required: reviewRequired }),
  // Read here too, where `mcp_server` does not set it.
  critic_review_required: reviewRequired,
}
