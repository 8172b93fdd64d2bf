import { existsSync, rmSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import { AGENT_VARIABLES, SESSION_VARIABLES } from '../catalog/catalog.js'
import { attempt, messageOf } from '../errors.js'
import { appendLine } from '../fs/append-line.js'
import { writeAtomically, writeInPlace } from '../fs/files.js'
import { resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { openStore, stateFolderOf } from '../state/store.js'
import { checksum } from '../text/checksum.js'
import { printable } from '../text/printable.js'
import { warn } from '../text/streams.js'
import type { SafeguardContext } from './context.js'

export const RUNS_FOLDER = 'safeguards'
export const LOG_NAME = 'SAFEGUARDS_LOG.txt'
export const BINDING_NAME = 'run.json'
export const COMPLETED_NAME = 'completed'
export const EVENTS_LOST_NAME = 'events-lost'
const FOLDER_NAME_LIMIT = 128

export function campaignFolderOf(repository: Repository): string {
  const chosen = process.env.SAFETY_HOOKS_CAMPAIGN_DIR
  return chosen ? resolve(repository.cwd, chosen) : stateFolderOf(repository)
}

/** The run is the one named in the environment, else the agent's session, else one local run a day. */
export function currentRunId(sessionId = agentSessionId()): string {
  return process.env.SAFETY_HOOKS_RUN_ID || sessionId || `local-${new Date().toISOString().slice(0, 10)}`
}

export function safeguardContext(repository: Repository, sessionId?: string): SafeguardContext {
  return {
    campaignDir: campaignFolderOf(repository),
    runId: currentRunId(sessionId),
    revision: () => resolveCommit(repository, 'HEAD'),
  }
}

/** For a caller that must not fail. Not even a log line goes into state from a newer release, so that gets a warning. */
export function contextUnlessNewer(repository: Repository, sessionId?: string): SafeguardContext | undefined {
  return orWarn('this event is not in the log', () => {
    if (!process.env.SAFETY_HOOKS_CAMPAIGN_DIR) openStore(repository)
    return safeguardContext(repository, sessionId)
  })
}

/** Any text as one folder name, so that an id cannot lead out of the folder that holds it, nor share another's. */
export function safeFolderName(id: string): string {
  const safe = id.slice(0, FOLDER_NAME_LIMIT).replace(/[^\w.-]|^\./g, '_')
  if (safe === id && id !== '') return id
  const suffix = `-${checksum(id)}`
  return safe.slice(0, FOLDER_NAME_LIMIT - suffix.length) + suffix
}

export function runFolderOf({ campaignDir, runId }: SafeguardContext): string {
  if (typeof campaignDir !== 'string' || !isAbsolute(campaignDir)) {
    throw new Error(`campaignDir must be an absolute path, and it is ${JSON.stringify(campaignDir)}`)
  }
  if (typeof runId !== 'string') throw new Error(`runId must be text, and it is ${typeof runId}`)
  return join(campaignDir, RUNS_FOLDER, safeFolderName(runId))
}

/** Starts a run: a new one gets its empty log and its source revision, and a resumed one is open again. Never throws. */
export function bindRun(context: SafeguardContext): void {
  orWarn('this run is not bound to a log', () => {
    const folder = runFolderOf(context)
    if (isBound(folder)) rmSync(join(folder, COMPLETED_NAME), { force: true })
    else writeBinding(folder, context)
  })
}

/** Marks a bound run as having reached its end. Never throws. */
export function completeRun(context: SafeguardContext): void {
  orWarn('this run is not marked completed', () => {
    const folder = runFolderOf(context)
    if (isBound(folder)) writeAtomically(join(folder, COMPLETED_NAME), `${new Date().toISOString()}\n`)
  })
}

/** Adds a line to a run's log. A run that nothing has started is bound by its first event. */
export function appendToRun(context: SafeguardContext, line: string): void {
  const folder = runFolderOf(context)
  const bound = isBound(folder)
  // A log that starts again must not pass for the whole record.
  if (bound && !existsSync(join(folder, LOG_NAME))) markEventsLost(folder)
  try {
    appendLine(join(folder, LOG_NAME), line)
  } catch (error) {
    markEventsLost(folder)
    throw error
  }
  if (!bound) orWarn('this run is not bound to a log', () => writeBinding(folder, context))
}

function isBound(folder: string): boolean {
  return existsSync(join(folder, BINDING_NAME))
}

function writeBinding(folder: string, { revision }: SafeguardContext): void {
  writeInPlace(join(folder, LOG_NAME), '', 'a')
  const binding = {
    boundAt: new Date().toISOString(),
    revision: (typeof revision === 'function' ? revision() : revision) ?? null,
  }
  writeAtomically(join(folder, BINDING_NAME), `${JSON.stringify(binding)}\n`)
}

/** Empty, so that it still fits on most full disks. If not, the warning on stderr is the only trace. */
function markEventsLost(folder: string): void {
  attempt(() => writeInPlace(join(folder, EVENTS_LOST_NAME), ''))
}

/** A read-only or full disk changes no decision, so a failure to record is only ever a warning. */
export function orWarn<Result>(consequence: string, record: () => Result): Result | undefined {
  try {
    return record()
  } catch (error) {
    warn(`${consequence}: ${printable(messageOf(error))}`)
    return undefined
  }
}

export function agentSessionId(): string | undefined {
  return SESSION_VARIABLES.map((name) => process.env[name]).find(Boolean)
}

/** A hint only, since a command can unset these. It changes wording, never a decision. */
export function agentIsRunning(): boolean {
  return AGENT_VARIABLES.some((name) => process.env[name])
}
