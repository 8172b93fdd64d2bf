import { ourCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import type { Note } from './mail.js'
import type { Guardian } from './memory.js'
import type { News } from './observe.js'
import type { Signal } from './signals.js'
import { ADVICE, type Alarm } from './triggers.js'

type NextStep = [label: string, step: string]

/** Words the news for the user and the agent, and starts the review that is due. */
export async function announce(guardian: Guardian, sessionId: string, news: News): Promise<Note[]> {
  const command = `${ourCommand(guardian.repository)} guardian`
  if (news.review) (await import('./review/start.js')).startBackgroundReview(guardian, sessionId, news.review)
  const review = await stepsToReview(guardian, command, news)
  const notes = [
    ...news.alarms.map((alarm) => describeAlarm(alarm, command, review, sessionId)),
    ...news.signals.map((signal) => describeSignal(signal, command, review)),
  ].map((text): Note => ({ to: 'user', text }))
  // An agent in a loop is often alone, so it hears the bare fact. Advice reaches it only when the user accepts it.
  const loops = news.alarms.filter(({ trigger }) => trigger === 'repeated-error' || trigger === 'file-churn')
  return [...notes, ...loops.map(({ fact }): Note => ({ to: 'agent', text: `Guardian noticed: ${fact}` }))]
}

async function stepsToReview({ repository }: Guardian, command: string, news: News): Promise<NextStep[]> {
  const isOffered =
    news.alarms.some(({ trigger }) => trigger === 'code-volume') ||
    news.signals.some(({ kind }) => kind === 'review_needed' || kind === 'sensitive-path')
  // Finding the policy runs git, so it waits until there is something to say about the model.
  if (!isOffered) return []
  const missing = await (await import('./missing-model.js')).missingModel(repository)
  const byHand: NextStep = ['Review', `${command} review`]
  if (missing) return [byHand, ['Local checks only', missing]]
  return [news.review ? ['Review', 'running in the background; any suggestions will follow'] : byHand]
}

function layOut(heading: string, steps: NextStep[]): string {
  const width = Math.max(...steps.map(([label]) => label.length)) + 2
  return [heading, ...steps.map(([label, step]) => `  ${`${label}:`.padEnd(width)}${step}`)].join('\n')
}

/** Text from outside as one argument that cannot be taken for an option. */
const argument = (text: string): string => shellQuote(printable(text).replace(/^[-\s]+/, ''))

function stepsPastError(command: string, error: string): NextStep[] {
  return [
    ['Plan', `${command} plan ${argument(`Fix this error: ${error}`)}`],
    ['Search the Oracle', `${command} oracle search ${argument(error)}`],
    ['Continue', 'carry on as you are; nothing is blocked'],
  ]
}

const planStep = (command: string): NextStep => ['Plan', `${command} plan 'the task, in a sentence'`]

function describeAlarm(
  { trigger, fact, subject = '' }: Alarm,
  command: string,
  review: NextStep[],
  session: string,
): string {
  const heading = `Guardian (${trigger}): ${fact}`
  if (trigger === 'code-volume') return layOut(heading, review)
  const steps: Record<typeof trigger, NextStep[]> = {
    'repeated-error': stepsPastError(command, subject),
    'file-churn': [['Review it', `${command} check ${argument(subject)}`]],
    'repeated-correction': [planStep(command)],
    'context-bloat': [],
  }
  const respond = `${command} respond --to ${trigger} --session ${shellQuote(printable(session))}`
  const advice = layOut(`${heading}\n${ADVICE[trigger]}`, steps[trigger])
  return `${advice}\nHand this advice to the agent (to reject it, end with r REASON instead):\n  ${respond} a`
}

function describeSignal(signal: Signal, command: string, review: NextStep[]): string {
  switch (signal.kind) {
    case 'review_needed':
      return layOut('Guardian: you asked for a review.', review)
    case 'sensitive-path':
      return layOut(`Guardian: ${printable(signal.path)} has changed, and it matches always_review.`, review)
    case 'complexity':
      return layOut('Guardian: this sounds complex. A plan would break it into small subtasks.', [planStep(command)])
    case 'struggling':
      return layOut(
        'Guardian: this sounds like a struggle.',
        signal.lastError
          ? stepsPastError(command, signal.lastError)
          : [planStep(command), ['Review', `${command} review`]],
      )
  }
}
