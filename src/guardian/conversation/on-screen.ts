import { letters } from '../mail.js'
import type { Guardian } from '../memory.js'
import type { Answer } from '../respond/answer.js'
import { adviceOffers, type Offer } from '../respond/offer.js'
import { openSuggestions, reviews, type StoredReview } from '../review/reviews.js'
import { listSessions } from '../session/find.js'
import { PROMPTS_UNTIL_STALE, readSessionFile, sessionName } from '../session/state.js'

/** The last thing that this session's user was shown and has not answered. What they accept goes to this session. */
export function offerOnScreen(guardian: Guardian, sessionId: string, answer?: Answer): Offer | undefined {
  const sessions = listSessions(guardian)
  const unseen = new Set(letters.read(guardian).map(({ review }) => review))
  const isForUs = ({ session, workTree }: StoredReview): boolean =>
    session === sessionId ||
    (workTree === guardian.repository.cwd && !sessions.some(({ id, ended }) => id === session && !ended))
  const review = reviews
    .read(guardian)
    .findLast((one) => isForUs(one) && one.suggestions.length > 0 && !unseen.has(one.id))
  const ours = sessions.find(({ id }) => id === sessionId)
  // Advice is shown with no number, and that on code volume is not put to the user as a question.
  const isNumbered = answer?.kind === 'accept' || answer?.kind === 'discuss'
  const advice = ours && !isNumbered ? adviceOffers(ours).filter(({ firing }) => firing?.trigger !== 'code-volume') : []
  return [...(review ? [{ review: { ...review, session: sessionId } }] : []), ...advice]
    .filter((offer) => openSuggestions(offer.review).length > 0)
    .sort((one, other) => one.review.at - other.review.at)
    .at(-1)
}

/** Whether a bare answer can be taken as meant for this offer, and not for a question of the agent's. */
export function isMeantFor(guardian: Guardian, sessionId: string, { review }: Offer, answer: Answer): boolean {
  const prompts = readSessionFile(guardian, sessionName(sessionId))?.agentPrompts ?? []
  if (prompts.filter((at) => at > review.at).length >= PROMPTS_UNTIL_STALE) return false
  return answer.kind !== 'accept' || openSuggestions(review).some(({ number }) => answer.numbers.includes(number))
}
