import type { Repository } from '../git/repository.js'
import { describeProblems, loadConfig } from './config/load.js'
import type { AgentEvent } from './event.js'
import { collectMail, forwardMail, type Note, post } from './mail.js'
import { type Guardian, openGuardian } from './memory.js'
import { claimReviewTurn, type ReviewReason, reviewIsDue } from './review/schedule.js'
import { type Reading, readEvent } from './session/reading.js'
import { recordEvent } from './session/record.js'
import { isNews, updateSession } from './session/state.js'
import { findSignals, type Signal } from './signals.js'
import { loadThresholds } from './thresholds.js'
import { type Alarm, fireTriggers } from './triggers.js'

/** Spares most prompts the loading of the conversation's code. */
const MAY_BE_FOR_GUARDIAN = /guardian|^\s*(?:[adiqr]\b|\d)/i

export interface Observation {
  forUser: string[]
  forAgent: string[]
}

/** What one event brought to light. */
export interface News {
  alarms: Alarm[]
  signals: Signal[]
  /** The background review that is to start now, if any. */
  review: ReviewReason | undefined
}

/** Records an event and says what the user and the agent should be told. Never throws. */
export async function observe(event: AgentEvent, repository: Repository): Promise<Observation> {
  let notes: Note[] = []
  try {
    notes = await notesFor(event, repository)
  } catch (error) {
    await import('./failure.js').then(
      ({ reportFailure }) => reportFailure(repository, error, event.sessionId),
      () => undefined,
    )
  }
  const textFor = (reader: Note['to']): string[] => notes.filter(({ to }) => to === reader).map(({ text }) => text)
  return { forUser: textFor('user'), forAgent: textFor('agent') }
}

async function notesFor(event: AgentEvent, repository: Repository): Promise<Note[]> {
  const { config, problems } = await loadConfig(repository)
  const mayBeForGuardian = event.kind === 'prompt' && MAY_BE_FOR_GUARDIAN.test(event.text)
  if (!config.enabled && !mayBeForGuardian) return []
  const guardian = openGuardian(repository, config)
  const reply = mayBeForGuardian ? (await import('./conversation/reply.js')).replyTo(guardian, event) : undefined
  if (!config.enabled) return (await reply?.()) ?? []
  const reading = await readEvent(guardian, event, reply !== undefined)
  const { news, isFirst, isAwaited, problemsAreNews } = takeIn(guardian, event.sessionId, reading, problems)
  const replies = (await reply?.()) ?? []
  // The agent has stopped, so no later hook would bring the result until the user types again.
  if (isAwaited && event.kind === 'turn-end')
    await (await import('./conversation/wait.js')).waitForResult(guardian, event)
  const notes: Note[] = problemsAreNews ? [{ to: 'user', text: describeProblems(problems) }] : []
  if (news.review || news.alarms.length + news.signals.length > 0) {
    notes.push(...(await (await import('./announce.js')).announce(guardian, event.sessionId, news)))
  }
  // An invalid file may have meant a longer memory than the default.
  if (isFirst && problems.length === 0) (await import('./forget.js')).forgetDaily(guardian)
  if (event.kind === 'session-end') forwardMail(guardian, event.sessionId)
  else if (event.undeliverable) post(guardian, [...replies, ...notes], { session: event.sessionId, personal: true })
  else return [...replies, ...collectMail(guardian, event.sessionId), ...notes]
  return []
}

function takeIn(guardian: Guardian, sessionId: string, reading: Reading, problems: string[]) {
  const thresholds = loadThresholds(guardian)
  return updateSession(guardian, sessionId, (session) => {
    recordEvent(guardian, session, reading)
    const alarms = fireTriggers(session, thresholds)
    const signals = findSignals(guardian.config, session, reading)
    const due = !reading.isForGuardian && reviewIsDue(guardian.config, session, thresholds)
    const review = due && claimReviewTurn(guardian, due) ? due : undefined
    if (review) session.reviewAsked = false
    return {
      news: { alarms, signals, review },
      isAwaited: session.awaited > 0,
      isFirst: session.counts.events === 1,
      problemsAreNews: problems.length > 0 && isNews(session, `config ${problems[0]}`, session.lastAt),
    }
  })
}
