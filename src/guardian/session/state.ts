import { renameSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { writeInPlace } from '../../fs/files.js'
import { safeFolderName } from '../../safeguards/run.js'
import { readDocument } from '../../state/store.js'
import { memoryStart } from '../config/schema.js'
import { type Guardian, memoryName, newest, withMemoryLock } from '../memory.js'
import { TRIGGERS, type Trigger } from '../thresholds.js'

// A session is a summary of fixed size, not a list of events, so the ten-thousandth event costs what the first did.

export const SESSIONS_FOLDER = memoryName('sessions')
export const CHURN_WINDOW_MS = 10 * 60_000
/** After this many prompts about other things, a bare "1" is more likely an answer to the agent. */
export const PROMPTS_UNTIL_STALE = 3
const LIMITS = { files: 60, errors: 30, corrections: 20, told: 100, calls: 50, prompts: 20 }

const count = v.number()
const time = v.number()

export interface FileActivity {
  path: string
  /** A session's subagents can each have their own. */
  workTree: string
  at: number
  /** Lines written since the last review, the time of the first, and how many of them an automatic review has tried. */
  lines: number
  since: number
  tried: number
  always: boolean
  /** The times of its edits within the churn window. */
  edits: number[]
  churning: boolean
}

type FilePlace = Pick<FileActivity, 'path' | 'workTree'>

export function isSameFile(one: FilePlace, other: FilePlace): boolean {
  return one.path === other.path && one.workTree === other.workTree
}

/** A trigger's latest firing. While it is `standing`, the trigger has nothing new to say. */
export interface Firing {
  trigger: Trigger
  at: number
  fileType?: string
  advice: string
  standing: boolean
  answered: boolean
}

/** Only we write these items, and checking each field of each would make a long session's hooks slower. */
function listOf<Item extends { at: number }>(isWhole: (item: Item) => boolean = () => true) {
  return v.custom<Item[]>((list) => Array.isArray(list) && list.every((item) => item?.at >= 0 && isWhole(item)))
}

const sessionSchema = v.object({
  id: v.string(),
  agent: v.string(),
  workTree: v.string(),
  startedAt: time,
  lastAt: time,
  ended: v.boolean(),
  counts: v.object({ events: count, calls: count, errors: count, edits: count, prompts: count, corrections: count }),
  /** The latest tool calls and prompts, a character each: `x` for an error or a correction, else a dot. */
  recent: v.object({ calls: v.string(), prompts: v.string() }),
  /** Each of these lists has its most recently touched item last. */
  files: listOf<FileActivity>(({ path, edits }) => typeof path === 'string' && Array.isArray(edits)),
  errors: listOf<{ signature: string; text: string; count: number; at: number; announced: boolean }>(),
  corrections: listOf<{ text: string; files: string[]; at: number }>(),
  /** Unreviewed lines of files that have dropped off the list. */
  otherLines: count,
  /** Corrections since the last announcement, and whether the run of them that it was about is still going. */
  correctionRun: v.object({ count, announced: v.boolean() }),
  lastPromptAt: time,
  context: v.object({ used: v.nullable(count), window: v.nullable(count) }),
  fired: listOf<Firing>(),
  /** Other things that are said only once. */
  told: listOf<{ topic: string; at: number }>(),
  reviewAsked: v.boolean(),
  /** When the last few prompts came that were not meant for Guardian. */
  agentPrompts: v.optional(v.array(time), () => []),
  /** The latest prompt, redacted, and only if a plan was offered for it. */
  task: v.optional(v.string()),
  /** How many results of typed commands the user is waiting for. */
  awaited: v.optional(count, 0),
})

export type Session = v.InferOutput<typeof sessionSchema>

export function newSession({ repository, now }: Guardian, id: string): Session {
  return {
    id,
    agent: '',
    workTree: repository.cwd,
    startedAt: now(),
    lastAt: now(),
    ended: false,
    counts: { events: 0, calls: 0, errors: 0, edits: 0, prompts: 0, corrections: 0 },
    recent: { calls: '', prompts: '' },
    files: [],
    errors: [],
    corrections: [],
    otherLines: 0,
    correctionRun: { count: 0, announced: false },
    lastPromptAt: 0,
    context: { used: null, window: null },
    fired: [],
    told: [],
    reviewAsked: false,
    agentPrompts: [],
    awaited: 0,
  }
}

export function sessionName(id: string): string {
  return `${SESSIONS_FOLDER}/${safeFolderName(id)}.json`
}

/** Undefined for a session that is missing, damaged or older than the memory window. */
export function readSessionFile(guardian: Guardian, name: string): Session | undefined {
  const session = readDocument(guardian.store, name, sessionSchema)
  return session && session.lastAt >= memoryStart(guardian.config, guardian.now()) ? trim(session, guardian) : undefined
}

/** Changes a session, which is new if need be, while no other process can. */
export function updateSession<Result>(guardian: Guardian, id: string, change: (session: Session) => Result): Result {
  const name = sessionName(id)
  return withMemoryLock(guardian.store, name, () => {
    const session = readSessionFile(guardian, name) ?? newSession(guardian, id)
    const result = change(session)
    // Replaced whole but not flushed: a flush would slow every tool call, and a power cut costs only this summary.
    const file = join(guardian.store.folder, name)
    writeInPlace(`${file}.tmp`, JSON.stringify(trim(session, guardian)))
    renameSync(`${file}.tmp`, file)
    return result
  })
}

function trim(session: Session, guardian: Guardian): Session {
  const { now } = guardian
  const remembered = <Item extends { at: number }>(items: Item[], limit: number): Item[] =>
    newest(limit)(items, guardian)
  for (const file of session.files) file.edits = file.edits.filter((at) => now() - at <= CHURN_WINDOW_MS)
  const files = session.files.filter(({ lines, edits }) => lines > 0 || edits.length > 0)
  const corrections = remembered(session.corrections, LIMITS.corrections)
  return {
    ...session,
    recent: {
      calls: session.recent.calls.slice(-LIMITS.calls),
      prompts: session.recent.prompts.slice(-LIMITS.prompts),
    },
    files: remembered(files, LIMITS.files),
    otherLines: files.slice(0, -LIMITS.files).reduce((sum, { lines }) => sum + lines, session.otherLines),
    errors: remembered(session.errors, LIMITS.errors),
    corrections,
    correctionRun: corrections.length > 0 ? session.correctionRun : { count: 0, announced: false },
    fired: remembered(session.fired, TRIGGERS.length),
    told: remembered(session.told, LIMITS.told),
  }
}

/** True the first time that a topic comes up, and again after `quietMs`. */
export function isNews(session: Session, topic: string, now: number, quietMs = Number.POSITIVE_INFINITY): boolean {
  if (session.told.some((told) => told.topic === topic && now - told.at < quietMs)) return false
  session.told = [...session.told.filter((told) => told.topic !== topic), { topic, at: now }]
  return true
}

/** A review reads one work tree, so lines are counted in one: by default, that of the session's latest event. */
export function unreviewedFiles(session: Session, workTree = session.workTree): FileActivity[] {
  return session.files.filter((file) => file.lines > 0 && file.workTree === workTree)
}

export function unreviewedLines(session: Session): number {
  return unreviewedFiles(session).reduce((sum, { lines }) => sum + lines, session.otherLines)
}
