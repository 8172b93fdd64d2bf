/** What an agent did, in the same words for every agent. Text is as the agent sent it: not yet redacted or bounded. */
export type AgentEvent = EventOrigin & EventDetail

export interface EventOrigin {
  /** claude, codex, gemini, cursor or copilot. */
  agent: string
  /** The agent's own id for the conversation, or `<agent>-<date>` where it gives none. Not safe as a file name. */
  sessionId: string
  cwd: string
  transcriptPath?: string
  /** In tokens. */
  contextWindowSize?: number
  /** True where this hook's answer reaches nobody, so that notes should wait for a later event. */
  undeliverable?: boolean
  /** How many calls that only read have succeeded since the last event. The sh filter answered for them. */
  skippedReads?: number
  /** How long the agent lets this hook run, where its wiring says. */
  timeoutSeconds?: number
}

export type EventDetail =
  | { kind: 'session-start' }
  | { kind: 'session-end' }
  | { kind: 'prompt'; text: string }
  /** A successful call, so no `tool-success` comes with it. `path` is absolute. A patch gives one for each file. */
  | { kind: 'file-edit'; path: string; linesWritten: number }
  /** A shell command that exits 0 can still have failed, so its text and output come too. */
  | { kind: 'tool-success'; tool: string; command?: string; output?: string }
  | { kind: 'tool-failure'; tool: string; error: string }
  | { kind: 'turn-end' }
  | { kind: 'compaction' }
