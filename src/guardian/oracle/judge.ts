import type { ReviewedSuggestion } from '../review/reviews.js'
import type { OracleEntry } from './entries.js'
import { type Decision, learnedConfidence } from './feedback.js'
import { isSameText } from './wording.js'

const CONTRADICTING = 0.2
const REJECTED_BEFORE = 0.3
const SHOWN_ABOVE = 0.3

/** As it was made. `confidence` is the model's or the check's own figure, before the Oracle has a say. */
export interface Suggestion extends Omit<ReviewedSuggestion, keyof Rating | 'number' | 'outcome' | 'reason'> {
  confidence: number
  /** The id of an entry, as the model named it. */
  contradicts?: string
}

export type Rating = Pick<ReviewedSuggestion, 'confidence' | 'shown' | 'warning'>

export interface Knowledge {
  entries: readonly OracleEntry[]
  decisions: readonly Decision[]
}

/** Every secret is reported in the same words, so an answer about one says nothing about the next. */
export function isSecretFinding({ source, category }: Pick<Suggestion, 'source' | 'category'>): boolean {
  return source === 'local' && category === 'security'
}

export function judge(suggestion: Suggestion, { entries, decisions }: Knowledge): Rating {
  if (isSecretFinding(suggestion)) return { confidence: suggestion.confidence, shown: true }
  const bearing = entries.filter((entry) => bearsOn(entry, suggestion)).reverse()
  const repeated = bearing.filter(({ id, text }) => id === suggestion.repeats || isSameText(text, suggestion.text))
  const broken =
    repeated.find(({ kind }) => kind === 'anti-pattern') ??
    bearing.find(({ kind, id }) => kind === 'pattern' && id === suggestion.contradicts)
  if (broken) {
    const { kind, id, text, reason } = broken
    const warning = `Goes against the Oracle's ${kind} ${id}: ${text}${reason ? ` (${reason})` : ''}`
    return { confidence: CONTRADICTING, shown: false, warning }
  }
  // The latest answer counts, so accepting a suggestion lifts an earlier rejection.
  const answer = repeated.find(({ source }) => source === 'feedback')
  if (answer?.kind === 'rejection') {
    const warning = `Similar to a suggestion that was rejected before: ${answer.reason}`
    return { confidence: Math.min(REJECTED_BEFORE, suggestion.confidence), shown: true, warning }
  }
  const confidence = learnedConfidence(decisions, suggestion)
  if (confidence > SHOWN_ABOVE) return { confidence, shown: true }
  const isLearned = suggestion.confidence > SHOWN_ABOVE
  const warning = isLearned ? `Suggestions about ${suggestion.category} are often rejected.` : 'The model doubts it.'
  return { confidence, shown: false, warning }
}

export function isWithin(file: string, path: string): boolean {
  return file === path || file.startsWith(`${path}/`)
}

/** A person's entry holds where they said. A local check uses the same words everywhere, so its path must match too. */
function bearsOn({ path, source }: OracleEntry, suggestion: Suggestion): boolean {
  const isHere = path !== undefined && isWithin(suggestion.file, path)
  return isHere || (suggestion.source === 'model' && (source === 'feedback' || path === undefined))
}
