import { existsSync, linkSync, renameSync, rm, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { messageOf } from '../errors.js'
import { readIfPresent } from '../fs/files.js'
import { appendRecord, parseJson, readRecords, type Store, writeDocument } from '../state/store.js'

// The gate is tripped for as long as the latch exists, whatever it holds. So closing needs no lock, and an empty
// file, all that a full disk may allow, is enough.
const LATCH = 'gate-tripped.jsonl'
const SAMPLES = 'gate.json'

const count = v.pipe(v.number(), v.minValue(0))

const tripSchema = v.object({ trigger: v.string(), at: v.string(), detail: v.string() })
const samplesSchema = v.object({
  /** Times are in milliseconds since 1970, oldest first. */
  audits: v.array(v.object({ at: count, score: count })),
  evals: v.array(v.object({ at: count, passed: count, total: count })),
  /** Whether each review was a rejection. */
  reviews: v.array(v.boolean()),
  enabled: v.nullable(v.object({ at: v.string(), by: v.string(), reason: v.string() })),
})

export type Trip = v.InferOutput<typeof tripSchema>
export type Samples = v.InferOutput<typeof samplesSchema>

export interface GateState {
  trips: Trip[]
  samples: Samples
  /** Why a part of the state cannot be read. That closes the gate. */
  damage: string | undefined
}

export const noSamples = (): Samples => ({ audits: [], evals: [], reviews: [], enabled: null })

export function readGateState(store: Store): GateState {
  const state: GateState = { trips: [], samples: noSamples(), damage: undefined }
  try {
    state.trips = readTrips(store)
    state.samples = readSamples(store)
  } catch (error) {
    state.damage = messageOf(error)
  }
  return state
}

function readSamples(store: Store): Samples {
  const file = join(store.folder, SAMPLES)
  const bytes = readIfPresent(file)
  const samples = bytes ? parseJson(bytes.toString(), samplesSchema) : noSamples()
  if (!samples) throw new Error(`${file} is damaged`)
  return samples
}

/** Throws where the gate is tripped and the latch does not say why. */
export function readTrips(store: Store): Trip[] {
  if (!isLatched(store)) return []
  const trips = readRecords(store, LATCH, tripSchema)
  // Asked again, since a person may have just reopened the gate.
  if (trips.length === 0 && isLatched(store)) throw new Error(`${join(store.folder, LATCH)} is damaged`)
  return trips
}

export function isLatched(store: Store): boolean {
  return existsSync(join(store.folder, LATCH))
}

export function latch(store: Store, trip: Trip): void {
  if (isLatched(store) || !createLatchWhole(store, trip)) appendRecord(store, LATCH, trip)
}

/** A run in progress would take a latch that it saw before its first line for damage, and stop. */
function createLatchWhole(store: Store, trip: Trip): boolean {
  const draft = `${LATCH}.${process.pid}.tmp`
  try {
    appendRecord(store, draft, trip)
    // Unlike a rename, this cannot replace a trip that came in between.
    linkSync(join(store.folder, draft), join(store.folder, LATCH))
    return true
  } catch {
    return false
  } finally {
    // A draft that is left behind does no harm.
    rm(join(store.folder, draft), () => undefined)
  }
}

export function writeSamples(store: Store, samples: Samples): void {
  writeDocument(store, SAMPLES, samples)
}

/** The latch goes last, so that an interrupted reset leaves a tripped gate closed. */
export function resetGateState(store: Store, samples: Samples): void {
  const file = join(store.folder, SAMPLES)
  if (existsSync(file) && readGateState(store).damage) renameSync(file, `${file}.${Date.now()}.damaged`)
  writeSamples(store, samples)
  rmSync(join(store.folder, LATCH), { force: true, recursive: true })
}
