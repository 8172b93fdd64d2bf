import type { ModelAnswer } from '../../model/ask.js'
import { plural } from '../../text/words.js'
import { whyThereIsNo } from '../missing-model.js'
import { isSecretFinding } from '../oracle/judge.js'
import { describeSubtask, describeSuggestion } from '../review/describe.js'
import type { ReviewedSuggestion } from '../review/reviews.js'
import type { Ruling } from './answer.js'
import type { Offer } from './offer.js'
import type { Settlement } from './settle.js'

export function describeOpen({ review }: Offer, open: readonly ReviewedSuggestion[]): string[] {
  return review.task === undefined ? open.flatMap(describeSuggestion) : open.map(describeSubtask)
}

export function describeSettlement(offer: Offer, { kind }: Ruling, { outcome, settled, open }: Settlement): string[] {
  const isPlan = offer.review.task !== undefined
  const some = plural(settled.length, isPlan ? 'subtask' : 'suggestion')
  const done = {
    accepted: `Accepted ${some}, for the agent to take up at its next step. No file was changed.`,
    rejected: `Rejected ${some}.${kind === 'anti-pattern' && !isPlan ? ` The Oracle records each${settled.some(isSecretFinding) ? ' but a secret' : ''} as an anti-pattern.` : ''}`,
    dismissed: `Dismissed ${some}.`,
  }
  return [
    settled.length > 0 ? done[outcome] : 'No open suggestion has a confidence above 0.7. Accept one by its number.',
    ...(outcome === 'accepted' ? describeOpen(offer, settled) : []),
    ...(open.length > 0 ? [`Still open: ${open.map(({ number }) => number).join(', ')}`] : []),
  ]
}

export function describeDiscussion(
  suggestion: ReviewedSuggestion,
  reply: ModelAnswer<{ explanation: string }>,
): string[] {
  return [
    ...describeSuggestion(suggestion),
    '',
    reply.ok ? reply.answer.explanation : whyThereIsNo('discussion', reply),
  ]
}
