import type { Config } from '../config/schema.js'
import type { AgentEvent } from '../event.js'
import type { Guardian } from '../memory.js'
import { pathInWorkTree } from '../paths.js'
import { contextTokens } from './transcript.js'

export type PhraseKind = keyof Config['trigger_phrases']

/** What Guardian makes of an event. Nothing here is raw text from the conversation. */
export interface Reading {
  agent: string
  kind: AgentEvent['kind']
  /** `used` is null where it has become unknown, and undefined where the event does not say. */
  context: { used: number | null | undefined; window: number | undefined }
  /** Only for a file in the work tree. */
  edit?: { path: string; lines: number }
  /** Only for an error that can be told from others. */
  error?: { signature: string; text: string }
  correction?: string
  skippedReads?: number
  phrases?: PhraseKind[]
  /** A prompt that may be worth a plan, redacted. */
  task?: string
  /** A prompt that is a command or an answer for Guardian. */
  isForGuardian?: boolean
}

/** Comes before the session is locked, and loads only what this kind of event needs. */
export async function readEvent(
  { repository, config }: Guardian,
  event: AgentEvent,
  isForGuardian: boolean,
): Promise<Reading> {
  const { agent, transcriptPath, contextWindowSize: window } = event
  const used = event.kind === 'compaction' ? null : transcriptPath ? contextTokens(transcriptPath) : undefined
  const error = await errorIn(event)
  const reading: Reading = {
    agent,
    kind: error === undefined ? event.kind : 'tool-failure',
    context: { used, window },
    isForGuardian,
    skippedReads: event.skippedReads,
  }
  if (event.kind === 'file-edit') {
    const path = pathInWorkTree(repository, event.path)
    if (path) reading.edit = { path, lines: event.linesWritten }
  } else if (error !== undefined) {
    const { errorSignature, errorSummary } = await import('./error-text.js')
    const signature = errorSignature(error)
    if (signature) reading.error = { signature, text: errorSummary(error) }
  } else if (event.kind === 'prompt' && !isForGuardian) {
    const { findCorrection, hasManyParts, saysAny, taskIn } = await import('./prompt-text.js')
    const phrases = config.trigger_phrases
    reading.correction = findCorrection(event.text)
    reading.phrases = (Object.keys(phrases) as PhraseKind[]).filter((name) => saysAny(event.text, phrases[name]))
    if (reading.phrases.includes('complexity') || hasManyParts(event.text)) reading.task = taskIn(event.text)
  }
  return reading
}

async function errorIn(event: AgentEvent): Promise<string | undefined> {
  if (event.kind === 'tool-failure') return event.error
  if (event.kind !== 'tool-success' || !event.output || !event.command || !/[|;\n]/.test(event.command))
    return undefined
  return (await import('./hidden-failure.js')).isHiddenFailure(event.command, event.output) ? event.output : undefined
}
