import type { Payload } from './payload.js'
/** When a hook is called. Only `before-tool` can stop anything. */
export type HookEvent =
  'before-tool' | 'after-tool' | 'tool-failed' | 'prompt' | 'session-start' | 'session-end' | 'turn-end' | 'compaction'

/** Claude Code's names, which most agents have adopted. */
export const COMMON_EVENTS: Record<string, HookEvent> = {
  PreToolUse: 'before-tool',
  PostToolUse: 'after-tool',
  UserPromptSubmit: 'prompt',
  SessionStart: 'session-start',
  SessionEnd: 'session-end',
  Stop: 'turn-end',
  PreCompact: 'compaction',
}

export interface ToolUse {
  name: string
  input: unknown
}

/** Either text is empty when there is nothing to say. */
export interface Notes {
  forUser: string
  forAgent: string
}

/** Where a payload about a tool call has its parts. */
export interface CallForm {
  event: 'before-tool' | 'after-tool'
  /** Its `hook_event_name`, if it has one. */
  name?: string
  /** Left out where the event is for the shell alone. */
  tool?: keyof Payload
  command: [field: keyof Payload, within?: string]
  /** The other fields that it may have. */
  more: (keyof Payload)[]
}

/** How one agent words its calls, and how it must be answered. An answer is printed as JSON. */
export interface Protocol {
  /** The agent's event names. Any other event is passed over in silence. */
  events: Record<string, HookEvent>
  /** For an agent whose payload does not name its event. */
  inferEvent?(payload: Payload): string | undefined
  /** For an agent that does not always send `tool_name` and `tool_input`. */
  toolUse?(payload: Payload): ToolUse | undefined
  /** For the sh filter, which otherwise knows only `tool_name` and `tool_input`. The first that fits counts. */
  otherCallForms?: CallForm[]
  /** For an agent that also sends text of its own as prompts: what a person typed, if this is that. */
  typedPrompt?(payload: Payload): string | undefined
  /** For an agent that reports failed calls as `after-tool`: the error, if this one failed. See `MAY_SHOW_FAILURE`. */
  failureIn?(payload: Payload): string | undefined
  /** Whether `ask` is sure to reach a person or else deny. */
  canAsk(payload: Payload): boolean
  stop(decision: 'ask' | 'deny', message: string, payload: Payload): object
  /** For an agent that takes silence for a failed hook. */
  pass?: object
  /** The events at which `tell` reaches someone. */
  deliversAt: readonly HookEvent[]
  tell(notes: Notes, eventName: string): object
}

/** For an agent that shows a hook's text to its model alone. */
export function throughAgent({ forUser, forAgent }: Notes): string {
  return [forAgent, forUser && `A note for the user, who has not seen it: ${forUser}`].filter(Boolean).join('\n')
}

/** What our own plugins send, and how they are answered. No plugin asks, since nobody may be there. */
export const PLUGIN_PROTOCOL: Protocol = {
  events: { ...COMMON_EVENTS, PostToolUseFailure: 'tool-failed' },
  canAsk: () => false,
  stop: (decision, reason) => ({ decision, reason }),
  deliversAt: ['after-tool', 'prompt', 'session-start', 'turn-end'],
  tell: (notes) => notes,
}
