import { UserError } from '../../errors.js'
import { printableLines } from '../../text/printable.js'
import type { AgentEvent } from '../event.js'
import type { Note } from '../mail.js'
import { letters } from '../mail.js'
import type { Guardian } from '../memory.js'
import { guardianCommand } from '../memory.js'
import { missingModel, whyThereIsNo } from '../missing-model.js'
import type { Answer } from '../respond/answer.js'
import { parseAnswer } from '../respond/answer.js'
import { describeOpen, describeSettlement } from '../respond/describe.js'
import { adviceOffers, type Offer } from '../respond/offer.js'
import { requireOpen, settle } from '../respond/settle.js'
import { describeHowToReply } from '../review/describe.js'
import { openSuggestions, reviews, type StoredReview } from '../review/reviews.js'
import { startInBackground } from '../review/start.js'
import { findSession, listSessions } from '../session/find.js'
import { PROMPTS_UNTIL_STALE, readSessionFile, sessionName, updateSession } from '../session/state.js'
import { describeStatus, describeSwitchedOff, statusOf } from '../status.js'
import type { GuardianJob } from './job.js'
import { bareAnswer, reviewJob, type TypedCommand, typedCommand } from './typed.js'
import { waitForResult } from './wait.js'

type Prompt = Extract<AgentEvent, { kind: 'prompt' }>

/** The prompt still reaches the agent, which must know what became of it. */
const FOR_AGENT = {
  command:
    'The user addressed Guardian, a review tool in this repository, which answers them itself. Do not do that work too. If the message asks for nothing else, reply in a few words.',
  plan: 'The user asked Guardian, a review tool in this repository, for a plan. Do not start on the task: you will be given the plan if they accept it. Reply in a few words.',
  accepted: "The user's message answers Guardian, a review tool in this repository. Now carry out what they accepted.",
  answer:
    "The user's message answers Guardian, a review tool in this repository, and asks nothing of you. Reply in a few words.",
}

const notesOf = (lines: string[], forAgent: string): Note[] => [
  ...(lines.length > 0 ? [{ to: 'user' as const, text: printableLines(lines.join('\n')) }] : []),
  { to: 'agent', text: forAgent },
]

/** For a prompt that is meant for Guardian: what to do about it, once the event is recorded. */
export function replyTo(guardian: Guardian, prompt: Prompt): (() => Promise<Note[]>) | undefined {
  const reply = chooseReply(guardian, prompt)
  if (!reply) return undefined
  return async () => {
    const notes = await reply().catch((error: unknown) => {
      if (error instanceof UserError) return notesOf([`Guardian: ${error.message}`], FOR_AGENT.command)
      throw error
    })
    // By the next hook, the agent has already dealt with the prompt.
    return prompt.undeliverable ? notes.filter(({ to }) => to === 'user') : notes
  }
}

function chooseReply(guardian: Guardian, prompt: Prompt): (() => Promise<Note[]>) | undefined {
  const command = typedCommand(prompt.text)
  if (command) return () => obey(guardian, prompt, command)
  const answer = guardian.config.enabled ? bareAnswer(prompt.text) : undefined
  const offer = answer && offerOnScreen(guardian, prompt.sessionId, answer)
  if (!answer || !offer || !isMeantFor(guardian, prompt.sessionId, offer, answer)) return undefined
  return () => applyAnswer(guardian, prompt, offer, answer)
}

async function obey(guardian: Guardian, prompt: Prompt, { name, text }: TypedCommand): Promise<Note[]> {
  const command = guardianCommand(guardian)
  if (!guardian.config.enabled) return notesOf([describeSwitchedOff(command)], FOR_AGENT.command)
  switch (name) {
    case 'status':
      return notesOf(describeStatus(await statusOf(guardian, prompt.sessionId), command), FOR_AGENT.command)
    case 'review':
    case 'check':
      return notesOf(
        await inBackground(guardian, prompt, reviewJob(guardian, prompt, { name, text })),
        FOR_AGENT.command,
      )
    case 'plan':
      return plan(guardian, prompt, text)
    case 'respond': {
      const answer = text ? parseAnswer(text) : undefined
      const offer = offerOnScreen(guardian, prompt.sessionId, answer)
      if (!offer) throw new UserError('No suggestion is waiting for an answer.')
      if (answer) return applyAnswer(guardian, prompt, offer, answer)
      return notesOf(
        [...describeOpen(offer, openSuggestions(offer.review)), describeHowToReply(offer.review)],
        FOR_AGENT.command,
      )
    }
  }
}

async function plan(guardian: Guardian, prompt: Prompt, text: string): Promise<Note[]> {
  const missing = await missingModel(guardian.repository)
  if (missing) throw new UserError(whyThereIsNo('plan', { cause: 'no-model', detail: missing }))
  const task = text || findSession(guardian, prompt.sessionId)?.task
  if (task) return notesOf(await inBackground(guardian, prompt, { kind: 'plan', task }), FOR_AGENT.plan)
  // Guardian keeps no conversation, so only the agent knows what "this" is.
  const order = `The user wants Guardian to plan the task under discussion. Run ${guardianCommand(guardian)} plan 'TASK' with that task in a few sentences, show them the plan, and wait for their answer.`
  return notesOf(
    ['Guardian has asked the agent what the task is. To say it yourself, type "guardian plan TASK".'],
    order,
  )
}

async function applyAnswer(guardian: Guardian, prompt: Prompt, offer: Offer, answer: Answer): Promise<Note[]> {
  const open = openSuggestions(offer.review)
  if (answer.kind === 'config')
    throw new UserError(`The configuration is shown by: ${guardianCommand(guardian)} config`)
  if (answer.kind === 'discuss') {
    const { number } = requireOpen(open, answer.number)
    const job: GuardianJob = { kind: 'discuss', review: offer.review.id, number, question: answer.question }
    return notesOf(await inBackground(guardian, prompt, job), FOR_AGENT.answer)
  }
  const settlement = settle(guardian, offer, open, answer)
  const [first, ...rest] = describeSettlement(offer, answer, settlement)
  const isAccepted = settlement.outcome === 'accepted' && settlement.settled.length > 0
  return notesOf([`Guardian: ${first}`, ...rest], isAccepted ? FOR_AGENT.accepted : FOR_AGENT.answer)
}

/** The result comes by mail. This gives what to say if it is late. */
async function inBackground(guardian: Guardian, prompt: Prompt, job: GuardianJob): Promise<string[]> {
  updateSession(guardian, prompt.sessionId, (session) => session.awaited++)
  startInBackground(guardian, prompt.sessionId, ['background-job', '--'], JSON.stringify(job))
  const isDone = await waitForResult(guardian, prompt)
  return isDone ? [] : ['Guardian is still at work. The result will follow, and "guardian status" fetches it.']
}

/** The last thing that this session's user was shown and has not answered. What they accept goes to this session. */
function offerOnScreen(guardian: Guardian, sessionId: string, answer?: Answer): Offer | undefined {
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
function isMeantFor(guardian: Guardian, sessionId: string, { review }: Offer, answer: Answer): boolean {
  const prompts = readSessionFile(guardian, sessionName(sessionId))?.agentPrompts ?? []
  if (prompts.filter((at) => at > review.at).length >= PROMPTS_UNTIL_STALE) return false
  return answer.kind !== 'accept' || openSuggestions(review).some(({ number }) => answer.numbers.includes(number))
}
