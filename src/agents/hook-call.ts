import { resolve } from 'node:path'
import type { Repository } from '../git/repository.js'
import { hasRuntime } from '../state/installation.js'
import { repositoryAround } from '../state/repository-around.js'
import { malformed, type Payload } from './payload.js'
import type { AgentName, Moment, Protocol, ToolUse } from './protocol.js'
import { claude } from './protocols/claude.js'
import { codex } from './protocols/codex.js'
import { copilot } from './protocols/copilot.js'
import { cursor } from './protocols/cursor.js'
import { gemini } from './protocols/gemini.js'

export const PROTOCOLS: Record<AgentName, Protocol> = { claude, codex, gemini, cursor, copilot }

/** One call of our hook, in the same words for every agent. */
export interface HookCall {
  /** The agent that is really calling. */
  protocol: Protocol
  /** It came through another agent's settings. */
  borrowed: boolean
  event: string
  moment: Moment
  payload: Payload
  cwd: string
  sessionId: string | undefined
}

/** Cursor and Copilot also run the hooks in Claude Code's settings, each with a payload of its own. */
function callerOf(wired: AgentName, payload: Payload): Protocol {
  if (wired !== 'claude') return PROTOCOLS[wired]
  if (payload.cursor_version !== undefined || payload.conversation_id) return cursor
  return payload.toolName || (payload.timestamp !== undefined && !payload.permission_mode) ? copilot : claude
}

/** Undefined for an event that is none of our business. */
export function readHookCall(wired: AgentName, payload: Payload): HookCall | undefined {
  const protocol = callerOf(wired, payload)
  const event = payload.hook_event_name || protocol.inferEvent?.(payload)
  if (!event) throw malformed('it names no event in hook_event_name')
  const moment = momentOf(protocol, event)
  if (!moment) return undefined
  const cwd = resolve(payload.cwd || payload.workspace_roots?.[0] || '.')
  const sessionId = payload.session_id || payload.conversation_id || payload.sessionId || undefined
  return { protocol, borrowed: protocol.name !== wired, event, moment, payload, cwd, sessionId }
}

/** A call before a tool is judged under any agent's name for that event, so that a mix-up never switches us off. */
export function momentOf(protocol: Protocol, event: string): Moment | undefined {
  if (Object.hasOwn(protocol.events, event)) return protocol.events[event]
  return Object.values(PROTOCOLS).some(({ events }) => events[event] === 'before-tool') ? 'before-tool' : undefined
}

export function toolUseOf({ protocol, payload }: HookCall): ToolUse {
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
