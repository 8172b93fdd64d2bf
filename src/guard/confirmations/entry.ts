import * as v from 'valibot'
import type { Stakes } from '../verdict.js'

export const CONFIRMATION_MINUTES = 10
const CONFIRMATIONS_TO_LEARN = 3
/** Stops and confirmations that are kept for one command. */
export const KEPT = 20

/** What a person was shown. Times are milliseconds since 1970. */
const stopSchema = v.object({
  id: v.string(),
  at: v.number(),
  folder: v.string(),
  /** The guard's own verdict, before memory. */
  verdict: v.picklist(['needs-confirm', 'block']),
  rule: v.nullable(v.string()),
  reason: v.string(),
  diff: v.optional(v.string()),
  /** Keys are hashed, since one can hold a URL with its password. */
  stakes: v.record(v.string(), v.number()),
  /** Whether confirming it counts toward allowing the command for good. */
  teaches: v.boolean(),
  /** Nobody has tried to run it, so nobody waits for an answer. */
  onlyExplained: v.optional(v.boolean()),
})

const confirmationSchema = v.object({ stop: stopSchema, at: v.number(), usedAt: v.optional(v.number()) })

/** All that is remembered about one command. */
export const entrySchema = v.object({
  command: v.string(),
  stops: v.array(stopSchema),
  confirmations: v.array(confirmationSchema),
  rejectedAt: v.optional(v.number()),
})

export type RecordedStop = v.InferOutput<typeof stopSchema>
export type Confirmation = v.InferOutput<typeof confirmationSchema>
export type Entry = v.InferOutput<typeof entrySchema>

function isWithin(stakes: Stakes, shown: Stakes): boolean {
  return Object.entries(stakes).every(([key, amount]) => amount <= (shown[key] ?? -1))
}

/** Whether a yes to what was shown is also a yes to this stop. */
export function covers(shown: RecordedStop, stop: RecordedStop): boolean {
  const noStricter = stop.verdict === shown.verdict ? stop.rule === shown.rule : shown.verdict === 'block'
  return noStricter && shown.folder === stop.folder && isWithin(stop.stakes, shown.stakes)
}

export function isFresh(confirmation: Confirmation, now: number): boolean {
  const age = now - confirmation.at
  return age >= 0 && age < CONFIRMATION_MINUTES * 60_000
}

export function confirmationOf(entry: Entry, id: string): Confirmation | undefined {
  return entry.confirmations.find(({ stop }) => stop.id === id)
}

export function isLearned(entry: Entry, stop: RecordedStop): boolean {
  const lessons = entry.confirmations.filter((past) => past.stop.teaches && past.stop.folder === stop.folder)
  return stop.teaches && lessons.length >= CONFIRMATIONS_TO_LEARN && lessons.some((past) => covers(past.stop, stop))
}

/** A rejection makes a block of it. */
export function verdictOf(entry: Entry, stop: RecordedStop): RecordedStop['verdict'] {
  return entry.rejectedAt === undefined ? stop.verdict : 'block'
}
