import { COUNT_LIMIT, type Config } from '../config/schema.js'
import type { Guardian } from '../memory.js'
import { reviewRuleFor } from '../paths.js'
import type { Reading } from './reading.js'
import { CHURN_WINDOW_MS, isSameFile, PROMPTS_UNTIL_STALE, type Session } from './state.js'

const USUAL_WINDOW = 200_000
const LARGE_WINDOW = 1_000_000

/** Adds one event to a session's summary. */
export function recordEvent(guardian: Guardian, session: Session, reading: Reading): void {
  const { agent, kind, context, edit, error, correction, skippedReads = 0 } = reading
  session.agent = agent
  session.lastAt = guardian.now()
  session.ended = kind === 'session-end'
  session.counts.events++
  session.workTree = guardian.repository.cwd
  recordContext(session, context)
  session.counts.calls += skippedReads
  session.recent.calls += '.'.repeat(skippedReads)
  if (edit) recordEdit(guardian.config, session, edit.path, edit.lines)
  if (error) recordError(session, error.signature, error.text)
  if (kind === 'prompt' && !reading.isForGuardian) recordPrompt(session, correction)
  if (kind === 'file-edit') session.counts.edits++
  if (kind === 'tool-failure') session.counts.errors++
  if (kind === 'file-edit' || kind === 'tool-success' || kind === 'tool-failure') {
    session.counts.calls++
    session.recent.calls += kind === 'tool-failure' ? 'x' : '.'
  }
}

function recordContext({ context }: Session, { used, window }: Reading['context']): void {
  if (used !== undefined) context.used = used
  if (window) context.window = window
  else if (!context.window && (used ?? 0) > USUAL_WINDOW) context.window = LARGE_WINDOW
}

/** The share of the context window in use, or undefined when that is unknown. */
export function contextShare({ context }: Session): number | undefined {
  return context.used === null ? undefined : Math.min(1, context.used / (context.window ?? USUAL_WINDOW))
}

function recordEdit(config: Config, session: Session, path: string, lines: number): void {
  const { lastAt: at, workTree } = session
  const earlier = session.files.find((file) => isSameFile(file, { path, workTree }))
  const unseen = { path, workTree, at, lines: 0, since: at, tried: 0, always: false, edits: [], churning: false }
  const file = earlier ?? unseen
  const rule = reviewRuleFor(path, config)
  if (file.lines === 0) file.since = at
  // Taking a check out of sensitive code writes no line, and needs a review as much as adding one.
  if (rule !== 'never') file.lines += rule === 'always' ? Math.max(1, lines) : lines
  if (file.edits.length === 0) file.churning = false
  Object.assign(file, { at, always: rule === 'always', edits: [...file.edits, at].slice(-COUNT_LIMIT) })
  session.files = [...session.files.filter((other) => other !== file), file]
}

function recordError(session: Session, signature: string, text: string): void {
  const earlier = session.errors.find((known) => known.signature === signature)
  const known = earlier ?? { signature, text, count: 0, announced: false }
  const others = session.errors.filter((other) => other !== earlier)
  session.errors = [...others, { ...known, count: known.count + 1, at: session.lastAt }]
}

/** `text` is the correction that the prompt holds, if any. */
function recordPrompt(session: Session, text: string | undefined): void {
  const { correctionRun: run, lastAt: at, lastPromptAt } = session
  session.counts.prompts++
  session.recent.prompts += text === undefined ? '.' : 'x'
  session.lastPromptAt = at
  session.agentPrompts = [...session.agentPrompts, at].slice(-PROMPTS_UNTIL_STALE)
  session.task = undefined
  if (text === undefined || at - lastPromptAt > CHURN_WINDOW_MS) run.announced = false
  if (text === undefined) return
  session.counts.corrections++
  if (!run.announced) run.count++
  // A correction is about what the agent has just done: this turn's files, or else the last one it touched.
  const thisTurn = session.files.filter((file) => file.at >= lastPromptAt).slice(-3)
  const files = (thisTurn.length > 0 ? thisTurn : session.files.slice(-1)).map(({ path }) => path)
  session.corrections.push({ text, files, at })
}
