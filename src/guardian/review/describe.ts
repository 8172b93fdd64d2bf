import { printable } from '../../text/printable.js'
import { plural } from '../../text/words.js'
import { openSuggestions, type ReviewedSuggestion, type StoredReview } from './reviews.js'
import type { Report } from './run.js'

const LEFT_OUT_SHOWN = 5
/** A hook's answer is short. */
const SHOWN_IN_CHAT = 10

export function placeOf({ file, line }: Pick<ReviewedSuggestion, 'file' | 'line'>): string {
  return printable(line === null ? file : `${file}:${line}`)
}

export function describeSuggestion(suggestion: ReviewedSuggestion): string[] {
  const { number, category, confidence, text, warning } = suggestion
  const facts = [placeOf(suggestion), `(${category}, confidence ${confidence.toFixed(2)})`].filter(Boolean).join(' ')
  return [`  ${number}. ${facts}`, `     ${text}`, ...(warning ? [`     Warning: ${warning}`] : [])]
}

export const describeSubtask = ({ number, text }: ReviewedSuggestion): string => `  ${number}. ${text}`

/** With `all`, withheld suggestions are listed too. */
export function describeReport(
  { scope, review, leftOut, modelFailure }: Report,
  { all = false, limit = Number.POSITIVE_INFINITY } = {},
): string[] {
  const listed = openSuggestions(review, all)
  const withheld = review.suggestions.length - listed.length
  const found = listed.length > 0 ? plural(listed.length, 'suggestion') : 'no suggestions'
  const heading = `Guardian reviewed ${printable(scope)} (${plural(review.files.length, 'file')}): ${found}.`
  const more = (count: number, what: string): string[] => (count > 0 ? [`  ${count} more ${what}`] : [])
  return [
    review.files.length > 0 ? heading : 'Guardian found no changes to review.',
    ...listed.slice(0, limit).flatMap(describeSuggestion),
    ...more(listed.length - limit, 'are listed by "guardian respond".'),
    ...(withheld > 0 ? [`The Oracle withheld ${plural(withheld, 'suggestion')}; respond --all lists them.`] : []),
    ...leftOut.slice(0, LEFT_OUT_SHOWN).map(({ path, why }) => `Left out ${printable(path)}: ${why}.`),
    ...more(leftOut.length - LEFT_OUT_SHOWN, 'were left out.'),
    ...(modelFailure ? [`Only the local checks ran. ${modelFailure.detail}`] : []),
  ]
}

export const describeReportInChat = (report: Report): string[] => describeReport(report, { limit: SHOWN_IN_CHAT })

export const ANSWERS_IN_BRIEF = 'a (accept all above 0.7), 1,3 (accept those), r REASON, i REASON, d N, q or config'

const CHAT_ANSWERS = {
  review:
    'a (accept all above 0.7), 1,3 (accept those), r REASON (reject), i REASON (never again), d N (discuss) or q (dismiss)',
  plan: 'a (hand it to the agent), 1,3 (only those subtasks), d N (discuss) or q (dismiss)',
}

/** For a list that is shown in the conversation. */
export function describeHowToReply({ task }: StoredReview): string {
  return `Reply with just ${CHAT_ANSWERS[task === undefined ? 'review' : 'plan']}.`
}
