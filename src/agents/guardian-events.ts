import { fieldsOf, textIn } from '../catalog/fields.js'
import type { Notes } from '../catalog/protocol.js'
import type { Repository } from '../git/repository.js'
import { onlyReads } from '../guard/only-reads.js'
import { type FileChange, linesWrittenBy } from '../guard/tools/file-change.js'
import type { EventDetail, EventOrigin } from '../guardian/event.js'
import { type Observation, observe } from '../guardian/observe.js'
import { type AgentCall, isDelivered, promptOf, sessionOf, toolUseOf } from './agent-call.js'
import { readToolCall } from './tool-call.js'
import { takeSkippedReads } from './traces.js'

export async function tellGuardian(call: AgentCall, project: Repository): Promise<Notes> {
  const { payload } = call
  const origin: EventOrigin = {
    agent: call.agent,
    sessionId: sessionOf(call),
    cwd: call.cwd,
    transcriptPath: payload.transcript_path ?? payload.transcriptPath,
    contextWindowSize:
      payload.context_window?.context_window_size ?? (/\[1m\]/i.test(payload.model ?? '') ? 1_000_000 : undefined),
    undeliverable: !isDelivered(call),
    timeoutSeconds: Number(process.env.SAFETY_HOOKS_WAIT_SECONDS) || undefined,
  }
  const observed: Observation[] = []
  for (const event of eventsIn(call)) {
    const skippedReads = takeSkippedReads(project, origin.sessionId)
    observed.push(await observe({ ...origin, ...event, skippedReads }, project))
  }
  const textFor = (reader: keyof Notes): string => observed.flatMap((notes) => notes[reader]).join('\n')
  return { forUser: textFor('forUser'), forAgent: textFor('forAgent') }
}

/** What Guardian should hear of this call. */
export function eventsIn(call: AgentCall): EventDetail[] {
  const { event, payload } = call
  if (event === 'before-tool') return []
  const text = promptOf(call)
  if (event === 'prompt') return text === undefined ? [] : [{ kind: 'prompt', text }]
  if (event !== 'after-tool' && event !== 'tool-failed') return [{ kind: event }]
  // Neither says anything about the quality of the agent's work.
  if (payload.is_interrupt || payload.failure_type === 'permission_denied') return []
  const tool = toolUseOf(call).name
  const error = event === 'tool-failed' ? errorIn(call) : call.protocol.failureIn?.(payload)
  if (error !== undefined) return [{ kind: 'tool-failure', tool, error }]
  const toolCall = readToolCall(call.agent, toolUseOf(call), call.cwd)
  // A failure in text that a command only shows is old news, or source code.
  if (toolCall.kind === 'shell' && !onlyReads(toolCall.command))
    return [{ kind: 'tool-success', tool, command: toolCall.command, output: outputIn(call) }]
  const written = changesMadeBy(call).filter(({ action }) => action !== 'remove')
  if (written.length === 0) return [{ kind: 'tool-success', tool }]
  const measured = linesAddedIn(payload.tool_response)
  return written.map((change) => ({
    kind: 'file-edit',
    path: change.path,
    linesWritten: measured ?? linesWrittenBy(change),
  }))
}

function errorIn({ payload }: AgentCall): string {
  return textIn(payload, 'error', 'error_message') ?? textIn(fieldsOf(payload.error), 'message') ?? ''
}

function outputIn({ payload }: AgentCall): string {
  const result = payload.tool_response ?? payload.tool_output ?? payload.toolResult
  if (typeof result === 'string') return result
  const fields = ['stdout', 'stderr', 'output', 'llmContent', 'textResultForLlm']
  return fields.flatMap((name) => textIn(fieldsOf(result), name) ?? []).join('\n')
}

export function changesMadeBy(call: AgentCall): FileChange[] {
  const toolCall = readToolCall(call.agent, toolUseOf(call), call.cwd)
  return toolCall.kind === 'files' ? toolCall.changes : []
}

/** Claude Code reports a diff, in which lines that were only written again do not count. */
function linesAddedIn(response: unknown): number | undefined {
  const { structuredPatch: hunks } = fieldsOf(response)
  if (!Array.isArray(hunks) || hunks.length === 0) return undefined
  return hunks.flatMap((hunk) => fieldsOf(hunk).lines).filter((line) => String(line).startsWith('+')).length
}
