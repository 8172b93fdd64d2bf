import { UserError } from '../../errors.js'
import { excerpt } from '../excerpt.js'
import { type Note, post } from '../mail.js'
import type { Guardian } from '../memory.js'
import { addEntries, ENTRY_TEXT_LIMIT, type NewEntry, type OracleEntry, oracleEntries } from '../oracle/entries.js'
import { recordDecisions } from '../oracle/feedback.js'
import { isSecretFinding } from '../oracle/judge.js'
import { isSameText } from '../oracle/wording.js'
import { fileTypeOf } from '../paths.js'
import { describeSubtask, placeOf } from '../review/describe.js'
import type { ReviewedSuggestion } from '../review/reviews.js'
import { listSessions } from '../session/find.js'
import type { Ruling } from './answer.js'
import { closeSuggestions, type Offer } from './offer.js'

const CONFIDENT_ABOVE = 0.7

const EFFECTS = {
  'accept-confident': { outcome: 'accepted', entry: 'pattern' },
  accept: { outcome: 'accepted', entry: 'pattern' },
  reject: { outcome: 'rejected', entry: 'rejection' },
  'anti-pattern': { outcome: 'rejected', entry: 'anti-pattern' },
  dismiss: { outcome: 'dismissed', entry: undefined },
} as const

export interface Settlement {
  outcome: 'accepted' | 'rejected' | 'dismissed'
  settled: ReviewedSuggestion[]
  /** What is left. */
  open: ReviewedSuggestion[]
}

export function requireOpen(open: readonly ReviewedSuggestion[], number: number): ReviewedSuggestion {
  const found = open.find((suggestion) => suggestion.number === number)
  if (found) return found
  const choices = open.map((suggestion) => suggestion.number).join(', ')
  throw new UserError(`There is no open suggestion ${number}. Nothing was recorded. Choose from: ${choices}`)
}

function chosenBy(ruling: Ruling, open: readonly ReviewedSuggestion[]): readonly ReviewedSuggestion[] {
  if (ruling.kind === 'accept') return ruling.numbers.map((number) => requireOpen(open, number))
  return ruling.kind === 'accept-confident' ? open.filter(({ confidence }) => confidence > CONFIDENT_ABOVE) : open
}

/** Records a ruling on the open suggestions, learns from it, and hands accepted ones to the agent. Changes no file. */
export function settle(guardian: Guardian, offer: Offer, open: ReviewedSuggestion[], ruling: Ruling): Settlement {
  const { outcome, entry: kind } = EFFECTS[ruling.kind]
  const reason = 'reason' in ruling ? excerpt(ruling.reason, ENTRY_TEXT_LIMIT) : undefined
  const chosen = chosenBy(ruling, open)
  const { firing } = offer
  const isPlan = offer.review.task !== undefined
  // A trigger's advice is about one occasion, and makes no pattern. This goes first, since a full Oracle refuses.
  if (kind && !isPlan && (!firing || kind === 'anti-pattern')) {
    const entryOf = ({ text, category, file }: ReviewedSuggestion): NewEntry => {
      return { kind, text, reason, category, path: file || undefined, source: 'feedback' }
    }
    addEntries(guardian, chosen.filter((one) => !isSecretFinding(one)).map(entryOf))
  }
  if (outcome === 'accepted') liftRejections(guardian, chosen)
  const settled = closeSuggestions(guardian, offer, chosen, { outcome, reason })
  const left = open.filter(({ number }) => !settled.some((one) => one.number === number))
  if (outcome === 'accepted') handToAgent(guardian, offer, settled)
  if (outcome === 'dismissed' || isPlan) return { outcome, settled, open: left }
  // How reviews are received tells whether they come too often, which is what the code-volume threshold sets.
  const made = settled.map(({ category, file }) => ({
    accepted: outcome === 'accepted',
    trigger: firing?.trigger ?? 'code-volume',
    category: firing ? undefined : category,
    fileType: firing ? firing.fileType : fileTypeOf(file) || undefined,
  }))
  recordDecisions(guardian, made)
  return { outcome, settled, open: left }
}

/** The user has changed their mind, so the model must not go on hearing the old reason. */
function liftRejections(guardian: Guardian, accepted: readonly ReviewedSuggestion[]): void {
  const isLifted = ({ kind, id, text }: OracleEntry): boolean =>
    kind === 'rejection' && accepted.some((one) => one.repeats === id || isSameText(one.text, text))
  if (oracleEntries.read(guardian).some(isLifted))
    oracleEntries.update(guardian, (all) => all.filter((entry) => !isLifted(entry)))
}

function handToAgent(guardian: Guardian, { review, firing }: Offer, accepted: readonly ReviewedSuggestion[]): void {
  if (accepted.length === 0) return
  const told = ({ file, line, text }: ReviewedSuggestion): string =>
    `The user accepted this suggestion from Guardian${file && ` for ${placeOf({ file, line })}`}: ${text}`
  const texts =
    review.task === undefined
      ? accepted.map(told)
      : [
          `The user accepted these subtasks of Guardian's plan, to be done in order. The task: ${review.task}`,
          ...accepted.map(describeSubtask),
        ]
  const notes = texts.map((text): Note => ({ to: 'agent', text }))
  const isLive = listSessions(guardian).some(({ id, ended }) => id === review.session && !ended)
  const session = isLive || firing ? review.session : undefined
  post(guardian, notes, { session, personal: firing !== undefined, workTree: review.workTree })
}
