import * as v from 'valibot'
import { checksum } from '../../text/checksum.js'
import { type Guardian, newest, recordFile } from '../memory.js'

const REVIEW_LIMIT = 100

const suggestionSchema = v.object({
  /** Shown suggestions come first, so their numbers have no gaps. */
  number: v.number(),
  text: v.string(),
  category: v.string(),
  file: v.string(),
  line: v.nullable(v.number()),
  source: v.picklist(['model', 'local']),
  confidence: v.number(),
  shown: v.boolean(),
  /** Why the confidence is low. */
  warning: v.optional(v.string()),
  /** The Oracle's entry that the model says it repeats. */
  repeats: v.optional(v.string()),
  outcome: v.picklist(['open', 'accepted', 'rejected', 'dismissed']),
  reason: v.optional(v.string()),
})

const reviewSchema = v.object({
  id: v.string(),
  at: v.number(),
  workTree: v.string(),
  /** The agent session that accepted suggestions go to. */
  session: v.optional(v.string()),
  files: v.array(v.string()),
  /** Present for a plan, whose subtasks are answered as suggestions are. */
  task: v.optional(v.string()),
  suggestions: v.array(suggestionSchema),
})

export type StoredReview = v.InferOutput<typeof reviewSchema>
export type ReviewedSuggestion = v.InferOutput<typeof suggestionSchema>

export const reviews = recordFile('reviews.jsonl', reviewSchema, newest(REVIEW_LIMIT))

export function newReview(guardian: Guardian, content: Omit<StoredReview, 'id' | 'at' | 'workTree'>): StoredReview {
  const at = guardian.now()
  return { id: checksum(`${at} ${Math.random()}`), at, workTree: guardian.repository.cwd, ...content }
}

/** The suggestions that await an answer. Withheld ones count only with `all`. */
export function openSuggestions({ suggestions }: StoredReview, all = false): ReviewedSuggestion[] {
  return suggestions.filter(({ outcome, shown }) => outcome === 'open' && (shown || all))
}

/** A trigger's advice or a plan's subtask, which is answered as a suggestion is. It is about no file. */
export function asSuggestion(
  item: Pick<ReviewedSuggestion, 'number' | 'text' | 'category' | 'source' | 'outcome'>,
): ReviewedSuggestion {
  const { number, text, category, source, outcome } = item
  return { number, text, category, file: '', line: null, source, confidence: 1, shown: true, outcome }
}
