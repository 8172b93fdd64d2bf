import { existsSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import type { AgentName } from '../catalog/catalog.js'
import { attempt } from '../errors.js'
import { namesIn, readIfPresent, realPathOf, writeInPlace } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { safeFolderName } from '../safeguards/run.js'
import { openStore, readRecords, writablePath } from '../state/store.js'

// The small facts that one hook call leaves for a later one.

const LAST_CALL = 'agents/last-call'
const CREATED = 'agents/created'
const ASKED = 'agents/asked'
const HELD = 'agents/held'
const READS = 'agents/reads'
const UNKNOWN_TOOLS = 'agents/unknown-tools'
const KEPT_DAYS = 30

function leave(project: Repository, name: string, content: string, flag: 'w' | 'a'): void {
  // None of these is worth failing a call for, on a full disk or anywhere else.
  attempt(() => writeInPlace(writablePath(openStore(project), name), content, flag))
}

function take(project: Repository, name: string): string | undefined {
  const file = join(openStore(project).folder, name)
  // Asked first, since a thrown error costs more and the file is nearly always absent.
  if (!existsSync(file)) return undefined
  const content = readIfPresent(file)?.toString()
  rmSync(file, { force: true })
  return content
}

/** The file's time is the record: rewriting content would cost every call a flush. */
export function noteCall(project: Repository, agent: AgentName): void {
  leave(project, `${LAST_CALL}/${agent}`, '', 'w')
  // The sh filter can make no folder.
  if (!existsSync(join(openStore(project).folder, READS))) leave(project, `${READS}/.keep`, '', 'w')
}

export function lastCallOf(project: Repository, agent: AgentName): Date | undefined {
  return statSync(join(openStore(project).folder, LAST_CALL, agent), { throwIfNoEntry: false })?.mtime
}

export function noteUnknownTool(project: Repository, agent: AgentName, tool: string): void {
  leave(project, `${UNKNOWN_TOOLS}/${agent}.${safeFolderName(tool)}`, '', 'w')
}

export function unknownToolsOf(project: Repository, agent: AgentName): string[] {
  const names = namesIn(join(openStore(project).folder, UNKNOWN_TOOLS))
  return names.filter((name) => name.startsWith(`${agent}.`)).map((name) => name.slice(agent.length + 1))
}

const createdFile = (sessionId: string): string => `${CREATED}/${safeFolderName(sessionId)}.jsonl`

export function noteCreated(project: Repository, sessionId: string, paths: readonly string[]): void {
  // The leading line feed keeps a torn line from taking this one with it.
  for (const path of paths)
    leave(project, createdFile(sessionId), `\n${JSON.stringify({ path: realPathOf(path) })}`, 'a')
}

/** The real paths of the files that this agent session made. */
export function createdBy(project: Repository, sessionId: string): Set<string> {
  const records = readRecords(openStore(project), createdFile(sessionId), v.object({ path: v.string() }))
  return new Set(records.map(({ path }) => path))
}

export function noteAsked(project: Repository, toolUseId: string, stopId: string): void {
  leave(project, `${ASKED}/${safeFolderName(toolUseId)}`, stopId, 'w')
}

/** The id of the stop that a person was asked about for this tool call. It is given only once. */
export function takeAsked(project: Repository, toolUseId: string): string | undefined {
  return take(project, `${ASKED}/${safeFolderName(toolUseId)}`)
}

/** Keeps a note for the agent until an event at which it can be told. */
export function holdNote(project: Repository, sessionId: string, note: string): void {
  if (note) leave(project, `${HELD}/${safeFolderName(sessionId)}`, `${note}\n`, 'a')
}

export function takeHeldNotes(project: Repository, sessionId: string): string | undefined {
  return take(project, `${HELD}/${safeFolderName(sessionId)}`)?.trimEnd()
}

/** The sh filter leaves a dot for each call that it has answered after the tool. */
export function takeSkippedReads(project: Repository, sessionId: string): number {
  return take(project, `${READS}/${safeFolderName(sessionId)}`)?.match(/\./g)?.length ?? 0
}

export function forgetOldTraces(project: Repository): void {
  const oldest = Date.now() - KEPT_DAYS * 86_400_000
  const folders = [CREATED, ASKED, HELD, READS, UNKNOWN_TOOLS].map((name) => join(openStore(project).folder, name))
  for (const file of folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))) {
    if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? oldest) < oldest) rmSync(file, { force: true })
  }
}
