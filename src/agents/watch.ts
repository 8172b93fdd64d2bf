import type { Repository } from '../git/repository.js'
import type { EventDetail, EventOrigin } from '../guardian/event.js'
import { type Observation, observe } from '../guardian/observe.js'
import { bindRun, completeRun, safeguardContext } from '../safeguards/run.js'
import { openStore } from '../state/store.js'
import { truncate } from '../text/printable.js'
import { changesMadeBy, eventsIn } from './events.js'
import { type HookCall, projectOf } from './hook-call.js'
import { fieldsOf } from './payload.js'
import { isHandledByOwnWiring } from './settings-files.js'
import { forgetOldTraces, holdNote, noteCall, noteCreated, takeAsked, takeHeldNotes } from './traces.js'

/** Agents cut off or drop anything longer. */
const NOTE_LIMIT = 9_000

/** Every moment but the one before a tool: we keep records and add notes, and never block. */
export async function watch(call: HookCall): Promise<object | undefined> {
  const project = projectOf(call.cwd)
  if (project && isHandledByOwnWiring(call, project)) return undefined
  const lapse = async (error: unknown): Promise<undefined> => {
    const { reportFailure } = await import('./failure.js')
    reportFailure(call.protocol.name, error, false, call)
  }
  if (project) await keepRecords(call, project).catch(lapse)
  const events = eventsIn(call)
  const stakes = await stakesOfPrompt(call, events).catch(lapse)
  const faults = project && (await faultsAtStart(call, project).catch(lapse))
  const observed = project && (await tellGuardian(call, events, project).catch(lapse))
  const joined = (notes: string[] = []): string =>
    truncate([faults, stakes, ...notes].filter(Boolean).join('\n'), NOTE_LIMIT)
  const notes = { forUser: joined(observed?.forUser), forAgent: joined(observed?.forAgent) }
  return notes.forUser || notes.forAgent ? call.protocol.tell(notes, call.event) : undefined
}

const isHeard = ({ protocol, moment }: HookCall): boolean => protocol.heard.includes(moment)

async function stakesOfPrompt(call: HookCall, [event]: EventDetail[]): Promise<string | undefined> {
  if (event?.kind !== 'prompt' || !isHeard(call)) return undefined
  return (await import('../guard/tools/prompt.js')).noteOnPrompt(event.text, call.cwd)
}

async function faultsAtStart({ moment }: HookCall, project: Repository): Promise<string | undefined> {
  return moment === 'session-start' ? (await import('./start-note.js')).noteOnFaults(project) : undefined
}

async function tellGuardian(call: HookCall, events: EventDetail[], project: Repository): Promise<Observation> {
  const origin = originOf(call)
  const observations: Observation[] = []
  for (const event of events) observations.push(await observe({ ...origin, ...event }, project))
  const forUser = observations.flatMap((observed) => observed.forUser)
  const forAgent = observations.flatMap((observed) => observed.forAgent)
  if (call.moment !== 'turn-end') {
    const held = isHeard(call) && takeHeldNotes(project, origin.sessionId)
    return { forUser, forAgent: held ? [held, ...forAgent] : forAgent }
  }
  // At the end of a turn, a note for the model would keep the agent working.
  for (const note of forAgent) holdNote(project, origin.sessionId, note)
  return { forUser, forAgent: [] }
}

function originOf(call: HookCall): EventOrigin {
  const { protocol, sessionId, cwd, payload } = call
  return {
    agent: protocol.name,
    sessionId: sessionId ?? `${protocol.name}-${new Date().toISOString().slice(0, 10)}`,
    cwd,
    transcriptPath: payload.transcript_path ?? payload.transcriptPath,
    contextWindowSize: payload.context_window?.context_window_size ?? windowNamedBy(payload.model),
    unheard: !isHeard(call),
  }
}

function windowNamedBy(model: string | undefined): number | undefined {
  return model?.toLowerCase().includes('[1m]') ? 1_000_000 : undefined
}

async function keepRecords(call: HookCall, project: Repository): Promise<void> {
  const { moment, payload, sessionId } = call
  // Refuses state from a newer release before anything is written to it.
  openStore(project)
  noteCall(project, call.protocol.name)
  if (moment === 'session-start') {
    bindRun(safeguardContext(project, sessionId))
    forgetOldTraces(project)
  }
  // A run that the environment names is longer than this session, and is completed by whoever named it.
  if (moment === 'session-end' && !process.env.SAFETY_HOOKS_RUN_ID) completeRun(safeguardContext(project, sessionId))
  const isNewFile = moment === 'after-tool' && fieldsOf(payload.tool_response).type === 'create'
  const created = isNewFile ? changesMadeBy(call).map(({ path }) => path) : []
  if (sessionId) noteCreated(project, sessionId, created)
  // The tool ran, so the person said yes at the agent's own prompt.
  const asked = payload.tool_use_id && takeAsked(project, payload.tool_use_id)
  if (asked && payload.failure_type !== 'permission_denied') {
    const { confirmStop, findStop } = await import('../guard/confirmations/answers.js')
    confirmStop(findStop(project, asked), { alreadyRun: true, sessionId })
  }
}
