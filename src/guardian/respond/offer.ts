import { UserError } from '../../errors.js'
import { letters } from '../mail.js'
import type { Guardian } from '../memory.js'
import {
  asSuggestion,
  openSuggestions,
  type ReviewedSuggestion,
  reviews,
  type StoredReview,
} from '../review/reviews.js'
import { findSession } from '../session/find.js'
import { type Firing, type Session, updateSession } from '../session/state.js'
import { TRIGGERS, type Trigger } from '../thresholds.js'

/** What a person can answer: a review, or a trigger's advice as a review of one suggestion. */
export interface Offer {
  review: StoredReview
  /** Present for a trigger's advice. */
  firing?: Firing
}

export interface OfferChoice {
  /** A review's id or a trigger's name. */
  to?: string
  session?: string
  all?: boolean
}

function offerOf(session: Session, firing: Firing): Offer {
  const { trigger, at, advice, answered } = firing
  const outcome = answered ? 'dismissed' : 'open'
  const suggestion = asSuggestion({ number: 1, text: advice, category: trigger, source: 'local', outcome })
  const review = { id: trigger, at, workTree: session.workTree, session: session.id, files: [] }
  return { review: { ...review, suggestions: [suggestion] }, firing }
}

export function adviceOffers(session: Session): Offer[] {
  return session.fired.map((firing) => offerOf(session, firing))
}

export function findOffer(guardian: Guardian, choice: OfferChoice): Offer | undefined {
  const { to, all } = choice
  const session = findSession(guardian, choice.session)
  const advice = session ? adviceOffers(session) : []
  if (TRIGGERS.includes(to as Trigger)) return advice.find(({ review }) => review.id === to)
  const known = reviews.read(guardian)
  if (to !== undefined) {
    const review = known.find(({ id }) => id === to)
    if (review) return { review }
    throw new UserError(`There is no review "${to}". Name a review's id, or one of: ${TRIGGERS.join(', ')}`)
  }
  const isOurs = (review: StoredReview): boolean =>
    choice.session === undefined ? review.workTree === guardian.repository.cwd : review.session === choice.session
  const candidates = known.filter((review) => isOurs(review) && review.suggestions.length > 0)
  // A review still in the mail must not take an answer that was meant for the list on the screen.
  const unseen = new Set(letters.read(guardian).map(({ review }) => review))
  const latest = [candidates.findLast(({ id }) => !unseen.has(id)), candidates.at(-1)].flatMap((review) => review ?? [])
  const newerAdvice = advice.filter(({ review }) => isOurs(review) && review.at > (known.findLast(isOurs)?.at ?? 0))
  const offers = [...latest.map((review) => ({ review })), ...newerAdvice.toReversed()]
  return offers.find(({ review }) => openSuggestions(review, all).length > 0)
}

type Closing = Pick<ReviewedSuggestion, 'outcome' | 'reason'>

/** Closes suggestions, and gives those that were still open: two answers at once count only once. */
export function closeSuggestions(
  guardian: Guardian,
  { review, firing }: Offer,
  chosen: readonly ReviewedSuggestion[],
  closing: Closing,
): ReviewedSuggestion[] {
  if (chosen.length === 0) return []
  if (firing && review.session !== undefined) {
    return updateSession(guardian, review.session, ({ fired }) => {
      const stored = fired.find(({ trigger, answered }) => trigger === firing.trigger && !answered)
      if (stored) stored.answered = true
      return stored ? [...chosen] : []
    })
  }
  let closed: ReviewedSuggestion[] = []
  reviews.update(guardian, (all) => {
    const stored = all.filter(({ id }) => id === review.id).flatMap((one) => openSuggestions(one, true))
    closed = stored.filter(({ number }) => chosen.some((one) => one.number === number))
    for (const suggestion of closed) Object.assign(suggestion, closing)
    return all
  })
  return closed
}
