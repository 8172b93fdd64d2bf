import { printableLines } from '../../text/printable.js'
import { reportFailure } from '../failure.js'
import { post } from '../mail.js'
import type { Guardian } from '../memory.js'
import { findSession } from '../session/find.js'
import {
  type FileActivity,
  isNews,
  isSameFile,
  type Session,
  unreviewedFiles,
  updateSession,
} from '../session/state.js'
import { agentChanges, recentChanges } from './changes.js'
import { describeHowToReply, describeReportInChat } from './describe.js'
import { openSuggestions, reviews, type StoredReview } from './reviews.js'
import { examine, markReviewed, type Report, remember } from './run.js'
import { endReviewTurn, type ReviewReason } from './schedule.js'

/** The work of the detached process. Its result waits in the mail for the session's next hook. */
export async function reviewInBackground(guardian: Guardian, sessionId: string, reason: ReviewReason): Promise<void> {
  try {
    const session = findSession(guardian, sessionId)
    if (session) await review(guardian, session, reason)
  } catch (error) {
    reportFailure(guardian.repository, error, sessionId)
  } finally {
    endReviewTurn(guardian)
  }
}

async function review(guardian: Guardian, session: Session, reason: ReviewReason): Promise<void> {
  const edited = unreviewedFiles(session, guardian.repository.cwd)
  // First of all, so that a review which fails is not started again for the same lines.
  markTried(guardian, session, edited)
  const changes = (reason === 'asked' ? recentChanges : agentChanges)(guardian.repository, edited)
  // An uncommitted change is read again by each review, and must not bring the same suggestion each time.
  const earlier = reason === 'asked' ? [] : reviews.read(guardian).filter((one) => one.session === session.id)
  const said = earlier.flatMap(({ suggestions }) => suggestions)
  const report = await examine(guardian, changes, { session: session.id, said })
  const hasSuggestions = openSuggestions(report.review).length > 0
  if (hasSuggestions || !report.modelFailure) remember(guardian, report)
  if (!report.modelFailure && changes.code.length > 0) markReviewed(guardian, session)
  if (hasSuggestions || reason === 'asked' || failureIsNews(guardian, session, report))
    mailResult(guardian, session.id, describeReportInChat(report), report.review)
}

function markTried(guardian: Guardian, { id }: Session, edited: readonly FileActivity[]): void {
  updateSession(guardian, id, ({ files }) => {
    for (const file of files) file.tried = edited.find((read) => isSameFile(read, file))?.lines ?? file.tried
  })
}

/** That there is no model was said with the trigger. */
function failureIsNews(guardian: Guardian, { id }: Session, { modelFailure }: Report): boolean {
  if (!modelFailure || modelFailure.cause === 'no-model') return false
  return updateSession(guardian, id, (session) => isNews(session, `model ${modelFailure.cause}`, guardian.now()))
}

/** Leaves lines for the session's next hook, or for any session if that one has ended. */
export function mailResult(guardian: Guardian, sessionId: string, lines: string[], review?: StoredReview): void {
  const howToReply = review && openSuggestions(review).length > 0 ? [describeHowToReply(review)] : []
  const text = printableLines([...lines, ...howToReply].join('\n'))
  const hasEnded = findSession(guardian, sessionId)?.ended
  post(guardian, [{ to: 'user', text }], { session: hasEnded ? undefined : sessionId, review: review?.id })
}
