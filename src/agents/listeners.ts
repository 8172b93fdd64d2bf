import { type HookEvent, type Notes, throughAgent } from '../catalog/protocol.js'
import type { Repository } from '../git/repository.js'
import { loadConfig } from '../guardian/config/load.js'
import { collectMail } from '../guardian/mail.js'
import { openGuardian } from '../guardian/memory.js'
import { openStore } from '../state/store.js'
import { truncate } from '../text/printable.js'
import { type AgentCall, isDelivered, projectOf, promptOf, sessionOf } from './agent-call.js'
import { tellGuardian } from './guardian-events.js'
import { confirmAsked, endRun, noteNewFiles, startRun } from './records.js'
import { isHandledByOwnWiring } from './settings-files.js'
import { noticeAfterStep } from './snapshot-step.js'
import { holdNote, noteCall, takeHeldNotes } from './traces.js'

/** Agents cut off or drop anything longer. */
const NOTE_LIMIT = 9_000

/** What a listener has to say. Plain text goes to both the user and the agent. */
type Said = string | Notes | undefined
type Listener = (call: AgentCall, project: Repository) => Said | Promise<Said>

const installedAtStart: Listener = () =>
  process.env.SAFETY_HOOKS_JUST_INSTALLED && 'safety-hooks has installed itself in this clone, and now guards it.'

const faultsAtStart: Listener = async (_, project) => (await import('./start-note.js')).noteOnFaults(project)
const waitingAtStart: Listener = async (_, project) => (await import('./start-note.js')).noteOnWhatWaits(project)

const waitingMail: Listener = async (call, project) => {
  const notes = collectMail(openGuardian(project, (await loadConfig(project)).config), sessionOf(call))
  const textFor = (reader: string): string => notes.flatMap(({ to, text }) => (to === reader ? text : [])).join('\n')
  return { forUser: textFor('user'), forAgent: textFor('agent') }
}

const stakesOfPrompt: Listener = async (call) => {
  const prompt = promptOf(call)
  if (!prompt) return undefined
  const question = prompt.match(/(?:^|\s)@meta-safety-guard(?![\w-])(.*)/is)?.[1]
  if (question !== undefined) return (await import('./guard-question.js')).answerGuardQuestion(question, call.cwd)
  return (await import('../guard/tools/prompt.js')).noteOnPrompt(prompt, call.cwd)
}

/** What runs at each event, in order. A listener that throws is logged, and the rest still run. */
const LISTENERS: Record<Exclude<HookEvent, 'before-tool'>, Listener[]> = {
  'session-start': [startRun, installedAtStart, faultsAtStart, waitingAtStart, tellGuardian],
  prompt: [stakesOfPrompt, tellGuardian],
  'after-tool': [noticeAfterStep, noteNewFiles, confirmAsked, tellGuardian],
  'tool-failed': [noticeAfterStep, confirmAsked, tellGuardian],
  'turn-end': [tellGuardian],
  compaction: [tellGuardian],
  'session-end': [endRun, tellGuardian],
}

/** Every event but the one before a tool: we keep records and add notes, and never block. */
export async function tellListeners(call: AgentCall): Promise<object | undefined> {
  const project = projectOf(call.cwd)
  if (!project || call.event === 'before-tool' || isHandledByOwnWiring(call, project)) return undefined
  // Refuses state from a newer release before anything is written to it.
  openStore(project)
  noteCall(project, call.agent)
  const said: Notes[] = []
  const onlyDelivers = process.env.SAFETY_HOOKS_EVENT === 'notes'
  for (const listener of onlyDelivers ? [waitingMail] : LISTENERS[call.event]) {
    try {
      const note = await listener(call, project)
      if (note) said.push(typeof note === 'string' ? { forUser: note, forAgent: note } : note)
    } catch (error) {
      ;(await import('./failure.js')).reportFailure(call.agent, error, false, call)
    }
  }
  return deliver(call, project, said)
}

/** What this event cannot carry waits for the next one that can. */
function deliver(call: AgentCall, project: Repository, said: Notes[]): object | undefined {
  const session = sessionOf(call)
  const joined = (notes: (string | undefined)[]): string => truncate(notes.filter(Boolean).join('\n'), NOTE_LIMIT)
  const forUser = joined(said.map((note) => note.forUser))
  let forAgent = joined(said.map((note) => note.forAgent))
  if (!isDelivered(call)) return void holdNote(project, session, throughAgent({ forUser, forAgent }))
  if (call.event === 'turn-end') {
    // At the end of a turn, a note for the model would keep the agent working.
    holdNote(project, session, forAgent)
    forAgent = ''
  } else forAgent = joined([takeHeldNotes(project, session), forAgent])
  return forUser || forAgent ? call.protocol.tell({ forUser, forAgent }, call.eventName) : undefined
}
