import { lstatSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../../errors.js'
import { requireWorkTree } from '../../git/repository.js'
import type { ModelFailure } from '../../model/ask.js'
import { agentSessionId } from '../../safeguards/run.js'
import { printable } from '../../text/printable.js'
import { DAY_MS } from '../config/schema.js'
import type { Guardian } from '../memory.js'
import { oracleEntries } from '../oracle/entries.js'
import { decisions } from '../oracle/feedback.js'
import { judge, type Suggestion } from '../oracle/judge.js'
import { isSameText } from '../oracle/wording.js'
import { pathInWorkTree } from '../paths.js'
import { sessionsHere } from '../session/find.js'
import { type FileActivity, isSameFile, type Session, unreviewedFiles, updateSession } from '../session/state.js'
import { loadThresholds } from '../thresholds.js'
import { needsReview, rearm } from '../triggers.js'
import { type Changes, recentChanges } from './changes.js'
import { type LeftOut, readCode, wholeCode } from './code.js'
import { newReview, type ReviewedSuggestion, reviews, type StoredReview } from './reviews.js'
import { findSuggestions, USUAL_FOCUS } from './suggest.js'

const REMINDER_LIMIT = 20

export interface Report {
  scope: string
  review: StoredReview
  leftOut: LeftOut[]
  modelFailure: ModelFailure | undefined
}

export interface ReviewRequest {
  focus?: string
  /** The agent session that it is for. */
  session?: string
  /** Suggestions that the user has seen, and that are not to be made again. */
  said?: readonly ReviewedSuggestion[]
}

/** Reviews changes and checks each suggestion against the Oracle. It stores nothing. */
export async function examine(
  guardian: Guardian,
  { scope, code, leftOut }: Changes,
  { focus = USUAL_FOCUS, session, said = [] }: ReviewRequest,
): Promise<Report> {
  const saidHere = said.filter(({ file, source }) => source === 'model' && code.some(({ path }) => path === file))
  const reminders = saidHere.slice(-REMINDER_LIMIT).map(({ file, text }) => `- ${printable(file)}: ${text}`)
  const background = { 'Already suggested, so leave these out': reminders }
  const { suggestions, modelFailure, heldBack } = await findSuggestions(guardian, code, { focus, background })
  const knowledge = { entries: oracleEntries.read(guardian), decisions: decisions.read(guardian) }
  const isNew = ({ file, text, line, source }: Suggestion): boolean =>
    !said.some((old) => old.file === file && (source === 'model' || old.line === line) && isSameText(old.text, text))
  const judged = suggestions
    .filter(isNew)
    .map((suggestion) => ({ ...suggestion, ...judge(suggestion, knowledge) }))
    .sort((one, other) => Number(other.shown) - Number(one.shown))
    .map((suggestion, index): ReviewedSuggestion => ({ number: index + 1, ...suggestion, outcome: 'open' }))
  const review = newReview(guardian, { session, files: code.map(({ path }) => path), suggestions: judged })
  return { scope, review, leftOut: [...leftOut, ...heldBack], modelFailure }
}

export function remember(guardian: Guardian, { review }: Report): void {
  if (review.files.length > 0) reviews.update(guardian, (all) => [...all, review])
}

/**
 * Takes lines off a session's unreviewed count: one file's, or all. `before` is the session as it was when the code was
 * read, so that lines written during the review still count.
 */
export function markReviewed(guardian: Guardian, before: Session, only?: string): void {
  const thresholds = loadThresholds(guardian)
  updateSession(guardian, before.id, (session) => {
    for (const read of unreviewedFiles(before, guardian.repository.cwd)) {
      const file = (only === undefined || read.path === only) && session.files.find((one) => isSameFile(one, read))
      if (file) Object.assign(file, { lines: Math.max(0, file.lines - read.lines), tried: 0, since: read.at })
    }
    if (only === undefined) session.otherLines = 0
    if (only === undefined || !needsReview(session, thresholds)) rearm(session, 'code-volume')
  })
}

/** With no model, the local checks are all the review there is. A model that failed has reviewed nothing. */
const isComplete = ({ modelFailure }: Report): boolean => !modelFailure || modelFailure.cause === 'no-model'

/** A review that a person asked for. `save` keeps it for `respond`. */
export interface AskedReview {
  report: Report
  save(): void
}

async function reviewAsked(
  guardian: Guardian,
  request: ReviewRequest,
  gather: (sessions: Session[]) => Changes,
  only?: string,
): Promise<AskedReview> {
  const sessions = sessionsHere(guardian)
  const changes = gather(sessions)
  const wroteIt = ({ files, ended }: Session): boolean =>
    !ended && files.some(({ path }) => changes.code.some((code) => code.path === path))
  const session = sessions.find(({ id }) => id === (request.session ?? agentSessionId())) ?? sessions.find(wroteIt)
  const report = await examine(guardian, changes, { ...request, session: session?.id })
  const save = (): void => {
    remember(guardian, report)
    if (isComplete(report)) for (const one of sessions) markReviewed(guardian, one, only)
  }
  return { report, save }
}

export function reviewRecent(guardian: Guardian, request: ReviewRequest): Promise<AskedReview> {
  requireWorkTree(guardian.repository)
  const unreviewed = (sessions: Session[]): FileActivity[] =>
    sessions
      .filter(({ lastAt }, rank) => rank === 0 || guardian.now() - lastAt < DAY_MS)
      .flatMap((session) => unreviewedFiles(session, guardian.repository.cwd))
  return reviewAsked(guardian, request, (sessions) => recentChanges(guardian.repository, unreviewed(sessions)))
}

/** `typed` is relative to `cwd`. */
export function reviewFile(
  guardian: Guardian,
  cwd: string,
  typed: string,
  request: ReviewRequest,
): Promise<AskedReview> {
  const workTree = requireWorkTree(guardian.repository)
  const absolute = resolve(cwd, typed)
  if (!lstatSync(absolute, { throwIfNoEntry: false })) throw new UserError(`There is no file ${typed}.`)
  const path = pathInWorkTree(guardian.repository, absolute)
  if (path === undefined) throw new UserError(`${typed} is not in this repository's work tree, ${workTree}.`)
  const code = readCode(guardian.repository, path, ' ')
  if ('why' in code) throw new UserError(`${typed} cannot be reviewed: ${code.why}.`)
  return reviewAsked(guardian, request, () => ({ scope: path, code: [code], leftOut: [] }), path)
}

export function reviewPasted(guardian: Guardian, text: string, request: ReviewRequest): Promise<AskedReview> {
  const code = wholeCode('(pasted code)', text, ' ')
  return reviewAsked(guardian, request, () => ({ scope: 'the pasted code', code: [code], leftOut: [] }), code.path)
}
