import { join } from 'node:path'
import { messageOf, UserError } from '../errors.js'
import { withLock } from '../fs/lock.js'
import { gitUser } from '../git/config.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { safeguardContext } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { openStore, type Store } from '../state/store.js'
import { redactAndCut } from '../text/redact.js'
import { isLatched, latch, noSamples, readGateState, resetGateState, type Samples, writeSamples } from './state.js'
import { MANUAL_TRIGGER, measureTriggers, recentSamples, type TriggerReading } from './triggers.js'

const REASON_LIMIT = 1_000

export type Sample =
  | { kind: 'audit'; score: number }
  | { kind: 'eval'; passed: number; total: number }
  /** `wasCounted` is for a change that first counted as not rejected, as when the model gave no answer. */
  | { kind: 'review'; rejected: boolean; wasCounted?: boolean }

const whileLocked = <Result>(store: Store, work: () => Result): Result =>
  withLock(join(store.folder, 'gate.lock'), work)

function withSample(samples: Samples, sample: Sample, at: number): Samples {
  switch (sample.kind) {
    case 'audit':
      return { ...samples, audits: [...samples.audits, { at, score: sample.score }] }
    case 'eval':
      return { ...samples, evals: [...samples.evals, { at, passed: sample.passed, total: sample.total }] }
    case 'review': {
      const replaced = sample.wasCounted ? samples.reviews.lastIndexOf(false) : -1
      return { ...samples, reviews: [...samples.reviews.filter((_, index) => index !== replaced), sample.rejected] }
    }
  }
}

/** Adds a sample, and trips the gate for each trigger that it reaches. Gives the reading of the sample's kind. */
export function recordSample(repository: Repository, { auto_disable: limits }: Policy, sample: Sample): TriggerReading {
  const store = openStore(repository)
  return whileLocked(store, () => {
    const { samples, trips, damage } = readGateState(store)
    if (damage) throw new UserError(`the gate's state is unreadable: ${damage}`)
    const now = Date.now()
    const updated = recentSamples(withSample(samples, sample, now), limits, now)
    const readings = measureTriggers(updated, limits, now)
    // The trip is written first: no sample that should close the gate is ever stored with the gate open.
    for (const { trigger, reached, summary } of Object.values(readings)) {
      if (reached && !trips.some((earlier) => earlier.trigger === trigger)) trip(repository, trigger, summary)
    }
    writeSamples(store, updated)
    return readings[sample.kind]
  })
}

function trip(repository: Repository, trigger: string, detail: string): void {
  latch(openStore(repository), { trigger, at: new Date().toISOString(), detail })
  // Safeguard 15-gate-tripped: enabling the gate clears its trips, so this is the lasting record of each.
  safeguardTriggered('15-gate-tripped', `${trigger}: ${detail}`, safeguardContext(repository))
}

/** Gives the cause if the gate closed but its reason could not be stored. */
export function disableGate(repository: Repository, reason: string): string | undefined {
  const store = openStore(repository)
  try {
    trip(repository, MANUAL_TRIGGER, `${redactAndCut(reason, REASON_LIMIT)} (${gitUser(repository)})`)
    return undefined
  } catch (error) {
    if (isLatched(store)) return messageOf(error)
    throw new UserError(
      `The gate is NOT closed: ${messageOf(error)}. ` +
        "Fix that and run this again. Until then, unset the feature's flag and stop its runs by hand.",
    )
  }
}

/** Opens a tripped gate and forgets its samples, so that they cannot trip it again. */
export function enableGate(repository: Repository, reason: string): void {
  const store = openStore(repository)
  const enabled = { at: new Date().toISOString(), by: gitUser(repository), reason: redactAndCut(reason, REASON_LIMIT) }
  whileLocked(store, () => resetGateState(store, { ...noSamples(), enabled }))
}
