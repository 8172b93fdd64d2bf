import { fieldsOf } from '../catalog/fields.js'
import type { Repository } from '../git/repository.js'
import { bindRun, completeRun, safeguardContext } from '../safeguards/run.js'
import type { AgentCall } from './agent-call.js'
import { changesMadeBy } from './guardian-events.js'
import { forgetOldTraces, noteCreated, takeAsked } from './traces.js'

export function startRun({ sessionId }: AgentCall, project: Repository): undefined {
  bindRun(safeguardContext(project, sessionId))
  forgetOldTraces(project)
}

export function endRun({ sessionId }: AgentCall, project: Repository): undefined {
  // A run that the environment names is longer than this session, and is completed by whoever named it.
  if (!process.env.SAFETY_HOOKS_RUN_ID) completeRun(safeguardContext(project, sessionId))
}

export function noteNewFiles(call: AgentCall, project: Repository): undefined {
  if (!call.sessionId || fieldsOf(call.payload.tool_response).type !== 'create') return
  const paths = changesMadeBy(call).map(({ path }) => path)
  noteCreated(project, call.sessionId, paths)
}

/** The tool ran, so the person said yes at the agent's own prompt. */
export async function confirmAsked({ payload, sessionId }: AgentCall, project: Repository): Promise<undefined> {
  const asked = payload.tool_use_id && takeAsked(project, payload.tool_use_id)
  if (!asked || payload.failure_type === 'permission_denied') return
  const { confirmStop, findStop } = await import('../guard/confirmations/answers.js')
  confirmStop(findStop(project, asked), { alreadyRun: true, sessionId })
}
