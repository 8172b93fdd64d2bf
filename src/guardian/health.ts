import { printable } from '../text/printable.js'
import type { Guardian } from './memory.js'
import { decisions, tally } from './oracle/feedback.js'
import { contextShare } from './session/record.js'
import { newSession, type Session, unreviewedFiles, unreviewedLines } from './session/state.js'
import { loadThresholds, type Thresholds } from './thresholds.js'
import { ADVICE, needsReview } from './triggers.js'

/** Rates run from 0 to 1. */
export interface Vitals {
  errorRate: number
  correctionRate: number
  /** The most edits to one file in the last 10 minutes. */
  fileChurn: number
  contextUse: number | 'unknown'
  reviewAcceptance: number | null
}

export interface Health extends Vitals {
  health: number
  unreviewedLines: number
  recommendations: string[]
}

/** 0 at `fine`, 1 at `worst` and beyond, and a straight line between. */
const badness = (value: number, fine: number, worst: number): number =>
  Math.min(1, Math.max(0, (value - fine) / (worst - fine)))

/** docs/guardian.md gives this formula. What is unknown costs nothing. */
function healthScore({ errorRate, correctionRate, fileChurn, contextUse, reviewAcceptance }: Vitals): number {
  const lost =
    30 * badness(errorRate, 0, 0.5) +
    25 * badness(correctionRate, 0, 0.5) +
    15 * badness(fileChurn, 2, 8) +
    20 * (contextUse === 'unknown' ? 0 : badness(contextUse, 0.5, 1)) +
    10 * (reviewAcceptance === null ? 0 : badness(reviewAcceptance, 0.7, 0))
  return Math.round(100 - lost)
}

const shareMarked = (marks: string): number => marks.replaceAll('.', '').length / (marks.length || 1)

export function assessHealth(
  guardian: Guardian,
  session: Session = newSession(guardian, ''),
  { canReview = true } = {},
): Health {
  const vitals: Vitals = {
    errorRate: shareMarked(session.recent.calls),
    correctionRate: shareMarked(session.recent.prompts),
    fileChurn: Math.max(0, ...session.files.map(({ edits }) => edits.length)),
    contextUse: contextShare(session) ?? 'unknown',
    reviewAcceptance: tally(decisions.read(guardian).filter(({ category }) => category)).rate,
  }
  const recommendations = recommend(session, vitals, loadThresholds(guardian)).filter(
    (line) => canReview || line !== ADVICE['code-volume'],
  )
  return { health: healthScore(vitals), ...vitals, unreviewedLines: unreviewedLines(session), recommendations }
}

function recommend(session: Session, vitals: Vitals, thresholds: Thresholds): string[] {
  const { errorRate, correctionRate, contextUse, reviewAcceptance } = vitals
  const { counts, errors, files } = session
  const repeated = errorRate > 0 && errors.findLast(({ announced }) => announced)
  const churning = files.findLast(({ churning, edits }) => churning && edits.length > 0)
  const reviewIsWanted = needsReview(session, thresholds) || unreviewedFiles(session).some(({ always }) => always)
  return [
    reviewIsWanted && ADVICE['code-volume'],
    repeated
      ? `${ADVICE['repeated-error']} The error: ${repeated.text}`
      : errorRate >= 0.3 && counts.errors >= 3 && 'Many tool calls fail. Plan the work in smaller steps.',
    churning && `${printable(churning.path)} keeps changing. ${ADVICE['file-churn']}`,
    correctionRate > 0 && counts.corrections >= thresholds('repeated-correction') && ADVICE['repeated-correction'],
    contextUse !== 'unknown' && contextUse >= thresholds('context-bloat') && ADVICE['context-bloat'],
    reviewAcceptance !== null &&
      reviewAcceptance < 0.5 &&
      "Most suggestions are rejected. Add this repository's patterns to the Oracle.",
  ].filter((line) => typeof line === 'string')
}
