import * as v from 'valibot'
import { readDocument, writeDocument } from '../../state/store.js'
import type { Config } from '../config/schema.js'
import { type Guardian, memoryName, withMemoryLock } from '../memory.js'
import { type Session, unreviewedFiles } from '../session/state.js'
import type { Thresholds } from '../thresholds.js'
import { passesVolume } from '../triggers.js'

const FILE = memoryName('auto-review.json')
/** The least time from the start of one automatic review to the next, by who wants the next. */
const PAUSE_MS = { unasked: 2 * 60_000, asked: 0 }
/** A review that has not ended by then was killed. */
const LONGEST_REVIEW_MS = 5 * 60_000

const turnSchema = v.object({ startedAt: v.number(), running: v.boolean() })

export type ReviewReason = keyof typeof PAUSE_MS

export function reviewIsDue(config: Config, session: Session, thresholds: Thresholds): ReviewReason | undefined {
  if (!config.auto_review.enabled || session.ended) return undefined
  if (session.reviewAsked) return 'asked'
  const untried = unreviewedFiles(session).map((file) => ({ ...file, lines: file.lines - file.tried }))
  const isDue = untried.some(({ always, lines }) => always && lines > 0) || passesVolume(untried, thresholds)
  return isDue ? 'unasked' : undefined
}

/** Whether a background review may start now. If so, no other may until `endReviewTurn`. */
export function claimReviewTurn({ store, now }: Guardian, reason: ReviewReason): boolean {
  const isFree = (): boolean => {
    const turn = readDocument(store, FILE, turnSchema)
    return !turn || Math.abs(now() - turn.startedAt) >= (turn.running ? LONGEST_REVIEW_MS : PAUSE_MS[reason])
  }
  const claim = (): boolean => {
    if (!isFree()) return false
    writeDocument(store, FILE, { startedAt: now(), running: true })
    return true
  }
  return isFree() && withMemoryLock(store, FILE, claim)
}

export function endReviewTurn({ store }: Guardian): void {
  const turn = readDocument(store, FILE, turnSchema)
  if (turn) writeDocument(store, FILE, { ...turn, running: false })
}
