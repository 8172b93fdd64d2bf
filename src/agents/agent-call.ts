import { resolve } from 'node:path'
import { AGENTS, type AgentName } from '../catalog/catalog.js'
import { malformed, type Payload } from '../catalog/payload.js'
import type { HookEvent, Protocol, ToolUse } from '../catalog/protocol.js'
import type { Repository } from '../git/repository.js'
import { hasRuntime } from '../state/installation.js'
import { repositoryAround } from '../state/repository-around.js'

/** One call of our hook, in the same words for every agent. */
export interface AgentCall {
  /** The agent that is really calling. */
  agent: AgentName
  protocol: Protocol
  /** It came through another agent's settings. */
  borrowed: boolean
  event: HookEvent
  /** The agent's own name for the event. */
  eventName: string
  payload: Payload
  cwd: string
  sessionId: string | undefined
}

/** Cursor and Copilot also run the hooks in Claude Code's settings, each with a payload of its own. */
function callerOf(wired: AgentName, payload: Payload): AgentName {
  if (wired !== 'claude') return wired
  if (payload.cursor_version !== undefined || payload.conversation_id) return 'cursor'
  return payload.toolName || (payload.timestamp !== undefined && !payload.permission_mode) ? 'copilot' : 'claude'
}

/** Undefined for an event that is none of our business. */
export function readAgentCall(wired: AgentName, payload: Payload): AgentCall | undefined {
  const agent = callerOf(wired, payload)
  const { protocol } = AGENTS[agent]
  const eventName = payload.hook_event_name || protocol.inferEvent?.(payload)
  if (!eventName) throw malformed('it names no event in hook_event_name')
  const event = eventOf(protocol, eventName)
  if (!event) return undefined
  const cwd = resolve(payload.cwd || payload.workspace_roots?.[0] || '.')
  const sessionId = payload.session_id || payload.conversation_id || payload.sessionId || undefined
  return { agent, protocol, borrowed: agent !== wired, event, eventName, payload, cwd, sessionId }
}

/** A call before a tool is judged under any agent's name for that event, so that a mix-up never switches us off. */
export function eventOf(protocol: Protocol, name: string): HookEvent | undefined {
  if (Object.hasOwn(protocol.events, name)) return protocol.events[name]
  return Object.values(AGENTS).some(({ protocol }) => protocol.events[name] === 'before-tool')
    ? 'before-tool'
    : undefined
}

export function toolUseOf({ protocol, payload }: AgentCall): ToolUse {
  const use = protocol.toolUse?.(payload)
  if (use) return use
  if (!payload.tool_name) throw malformed('it names no tool')
  return { name: payload.tool_name, input: payload.tool_input }
}

/** Where state is kept: the guarded repository that the agent is in, else the one that it started in and has left. */
export function projectOf(cwd: string): Repository | undefined {
  const current = repositoryAround(cwd)
  if (current && hasRuntime(current)) return current
  const started = repositoryAround(process.cwd())
  return started && hasRuntime(started) ? started : current
}

/** Whether the answer to this call reaches anyone. That of a hook which runs in the background does not. */
export const isDelivered = ({ protocol, event }: AgentCall): boolean =>
  protocol.deliversAt.includes(event) && process.env.SAFETY_HOOKS_EVENT !== 'after-tool-async'

export const sessionOf = ({ agent, sessionId }: AgentCall): string =>
  sessionId ?? `${agent}-${new Date().toISOString().slice(0, 10)}`

export function promptOf({ protocol, payload }: AgentCall): string | undefined {
  return protocol.typedPrompt ? protocol.typedPrompt(payload) : (payload.prompt ?? '')
}
