import { printable } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import type { Note } from './mail.js'
import { type Guardian, guardianCommand } from './memory.js'
import { missingModel } from './missing-model.js'
import type { News } from './observe.js'
import { startInBackground } from './review/start.js'
import { updateSession } from './session/state.js'
import type { Signal } from './signals.js'
import { ADVICE, type Alarm } from './triggers.js'

type NextStep = [label: string, step: string]

/** What decides which next steps can be offered. */
interface Setting {
  command: string
  sessionId: string
  /** Why there is no model, if there is none. */
  missing: string | undefined
  isReviewing: boolean
}

/** Words the news for the user and the agent, and starts the review that is due. */
export async function announce(
  guardian: Guardian,
  sessionId: string,
  { alarms, signals, review }: News,
): Promise<Note[]> {
  if (review) startInBackground(guardian, sessionId, ['background-review', '--', review])
  if (alarms.length + signals.length === 0) return []
  const missing = await missingModel(guardian.repository)
  const setting = { command: guardianCommand(guardian), sessionId, missing, isReviewing: review !== undefined }
  const task = !missing && signals.find((signal) => signal.kind === 'complexity')?.task
  if (task) updateSession(guardian, sessionId, (session) => Object.assign(session, { task }))
  const notes = [
    ...alarms.map((alarm) => describeAlarm(alarm, setting)),
    ...signals.flatMap((signal) => describeSignal(signal, setting) ?? []),
  ].map((text): Note => ({ to: 'user', text }))
  // An agent in a loop is often alone, so it is told the bare fact. Advice reaches it only when the user accepts it.
  const loops = alarms.filter(({ trigger }) => trigger === 'repeated-error' || trigger === 'file-churn')
  return [...notes, ...loops.map(({ fact }): Note => ({ to: 'agent', text: `Guardian noticed: ${fact}` }))]
}

function layOut(heading: string, steps: NextStep[]): string {
  const width = Math.max(...steps.map(([label]) => label.length)) + 2
  return [heading, ...steps.map(([label, step]) => `  ${`${label}:`.padEnd(width)}${step}`)].join('\n')
}

/** Text from outside as one argument that cannot be taken for an option. */
const argument = (text: string): string => shellQuote(printable(text).replace(/^[-\s]+/, ''))

const withModel = ({ missing }: Setting, ...steps: NextStep[]): NextStep[] => (missing ? [] : steps)

const PLAN_THIS: NextStep = ['Plan', 'type "guardian plan this"']
const REVIEW: NextStep = ['Review', 'type "guardian review"']

function stepsToReview({ missing, isReviewing }: Setting): NextStep[] {
  if (!isReviewing) return [missing ? ['Not reviewed', missing] : REVIEW]
  const running = 'running in the background; any suggestions will follow'
  return missing
    ? [
        ['Local checks', running],
        ['Nothing more', missing],
      ]
    : [['Review', running]]
}

function stepsPastError(setting: Setting, error: string): NextStep[] {
  const { command } = setting
  return [
    ...withModel(setting, ['Plan', `${command} plan ${argument(`Fix this error: ${error}`)}`]),
    ['Search the Oracle', `${command} oracle search ${argument(error)}`],
    ['Continue', 'carry on as you are; nothing is blocked'],
  ]
}

function describeAlarm({ trigger, fact, subject = '' }: Alarm, setting: Setting): string {
  const { command, sessionId } = setting
  const heading = `Guardian (${trigger}): ${fact}`
  if (trigger === 'code-volume') return layOut(heading, stepsToReview(setting))
  const steps: Record<typeof trigger, NextStep[]> = {
    'repeated-error': stepsPastError(setting, subject),
    'file-churn': withModel(setting, ['Review it', `${command} check ${argument(subject)}`]),
    'repeated-correction': withModel(setting, PLAN_THIS),
    'context-bloat': [],
  }
  const respond = `${command} respond --to ${trigger} --session ${shellQuote(printable(sessionId))}`
  const advice = layOut(`${heading}\n${ADVICE[trigger]}`, steps[trigger])
  return `${advice}\nReply with just a to hand this advice to the agent, or r REASON to reject it. In a terminal:\n  ${respond} a`
}

/** Undefined where all that could be offered needs a model, and there is none. */
function describeSignal(signal: Signal, setting: Setting): string | undefined {
  const offer = (heading: string, steps: NextStep[]): string | undefined =>
    steps.length > 0 ? layOut(`Guardian: ${heading}`, steps) : undefined
  switch (signal.kind) {
    case 'review_needed':
      return offer('you asked for a review.', stepsToReview(setting))
    case 'sensitive-path':
      return offer(
        `${printable(signal.path)} has changed, and it matches always_review.`,
        withModel(setting, ...stepsToReview(setting)),
      )
    case 'complexity':
      return offer(
        'this looks like a large task. A plan would break it into small subtasks.',
        withModel(setting, PLAN_THIS),
      )
    case 'struggling':
      return offer(
        'this sounds like a struggle.',
        signal.lastError ? stepsPastError(setting, signal.lastError) : withModel(setting, PLAN_THIS, REVIEW),
      )
  }
}
