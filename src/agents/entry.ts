import { AGENTS, type AgentName, requireAgentName } from '../catalog/catalog.js'
import { PAYLOAD_MEGABYTES, parsePayload } from '../catalog/payload.js'
import { UserError } from '../errors.js'
import { limitGitCalls } from '../git/run.js'
import { acceptStatusAhead } from '../snapshots/status-ahead.js'
import { decodeText } from '../text/decode.js'
import { printOut, readStdin } from '../text/streams.js'
import { type AgentCall, eventOf, readAgentCall } from './agent-call.js'

/** With a reason on stderr, the one denial that every agent accepts. */
const EXIT_DENIED = 2
/** An agent runs the tool if we take too long, so a git that hangs must not hold us. */
const GIT_BUDGET_MS = 1_400
const EVENT_SEARCH_BYTES = 4_096

/** Reads one hook payload from stdin and answers it. */
export async function runAgentHook(name: string): Promise<void> {
  const wired = requireAgentName(name)
  limitGitCalls(GIT_BUDGET_MS)
  acceptStatusAhead()
  let bytes: Buffer | undefined
  let call: AgentCall | undefined
  try {
    bytes = readPayload()
    if (!bytes) throw new UserError(`the hook payload is over the limit of ${PAYLOAD_MEGABYTES} MB`)
    call = readAgentCall(wired, parsePayload(bytes))
    const answer = call && (await answerTo(call))
    if (answer) printOut(JSON.stringify(answer))
    if (call && process.env.SAFETY_HOOKS_STALE_FILTER)
      await (await import('./filter/refresh.js')).refreshFilterFor(call)
  } catch (error) {
    const denied = call ? call.event === 'before-tool' : mayPrecedeTool(wired, bytes)
    if (denied) process.exitCode = EXIT_DENIED
    const { reportFailure } = await import('./failure.js')
    reportFailure(wired, error, denied, call)
  }
}

/** The sh filter has taken the first bytes from stdin, and gives them percent-encoded. Undefined over the limit. */
function readPayload(): Buffer | undefined {
  const start = Buffer.from(unescape(process.env.SAFETY_HOOKS_PAYLOAD_START ?? ''), 'latin1')
  delete process.env.SAFETY_HOOKS_PAYLOAD_START
  const rest = readStdin(PAYLOAD_MEGABYTES * 2 ** 20 - start.length)
  return rest && Buffer.concat([start, rest])
}

async function answerTo(call: AgentCall): Promise<object | undefined> {
  if (call.event === 'before-tool') return (await import('./before-tool.js')).answerBeforeTool(call)
  return (await import('./listeners.js')).tellListeners(call)
}

/** At other events a denial would discard the user's prompt, or keep the agent from stopping. */
function mayPrecedeTool(wired: AgentName, bytes: Buffer | undefined): boolean {
  const start = bytes ? decodeText(bytes.subarray(0, EVENT_SEARCH_BYTES)) : ''
  const event = start.match(/"hook_event_name"\s*:\s*"(\w+)"/)?.[1]
  return event === undefined || eventOf(AGENTS[wired].protocol, event) === 'before-tool'
}
