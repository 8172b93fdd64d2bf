import { UserError } from '../errors.js'
import { checksum } from '../text/checksum.js'
import { printable } from '../text/printable.js'
import { blobId, hashOf } from './objects.js'
import { outcomeOf } from './outcome.js'
import { isSamePages, readPages } from './pages.js'
import { statsAt } from './paths.js'
import type { Snapshot } from './snapshot.js'
import { readSteps, type StepEnd, type StepLoss, type StepRecord } from './steps.js'
import { MEGABYTE, prunedUntil, type SnapshotStore } from './store.js'
import { contentOf, takeSnapshot } from './take.js'

/** The recorded steps, and what can be said of them together. */
export class History {
  /** Newest first. */
  readonly steps: StepRecord[]
  private readonly inferred = new Map<StepRecord, StepEnd | undefined>()
  private gapsFound: StepRecord[] | undefined
  private readonly returnedAt = new Map<string, number>()

  constructor(readonly store: SnapshotStore) {
    this.steps = readSteps(store)
    for (const { at, end } of this.steps.toReversed()) for (const id of end?.returned ?? []) this.returnedAt.set(id, at)
  }

  /** Any unambiguous start of an id will do. */
  find(id: string): StepRecord {
    const [step, other] = id === '' ? [] : this.startingWith(id)
    if (step && !other) return step
    const problem = step ? 'Several snapshots start with' : 'There is no snapshot'
    throw new UserError(`${problem} "${printable(id)}". List them with: git safety-hooks snapshots`)
  }

  startingWith(id: string): StepRecord[] {
    const isMeant = (step: StepRecord): boolean => step.id.startsWith(id.toLowerCase())
    return (this.steps.some(isMeant) ? this.steps : this.gaps()).filter(isMeant)
  }

  /** The times when no step ran, in which a person or a background process may have changed files. Newest first. */
  private gaps(): StepRecord[] {
    if (this.gapsFound) return this.gapsFound
    const gaps: StepRecord[] = []
    const wholeSince = prunedUntil(this.store)
    const lastToEnd = new Map<string, StepRecord>()
    const addAfter = ({ id, end, workTree }: StepRecord, next?: StepRecord): void => {
      if (!end || end.at < wholeSince || (next && (next.at <= end.at || isSamePages(next.pages, end.pages)))) return
      const about = { id: `f${checksum(id).slice(2)}`, at: end.at + 1, command: 'outside any step', pages: end.pages }
      gaps.push({ ...about, kind: 'gap', workTree, file: '', end: undefined })
    }
    for (const step of this.steps.toReversed()) {
      const last = lastToEnd.get(step.workTree)
      if (last) addAfter(last, step)
      if (!last?.end || last.end.at <= (step.end ?? step).at) lastToEnd.set(step.workTree, step)
    }
    for (const last of lastToEnd.values()) addAfter(last)
    this.gapsFound = gaps.sort((one, other) => other.at - one.at)
    return gaps
  }

  /** Those since `since` in which work went that has not come back. */
  lossyGaps(since = 0): StepRecord[] {
    return this.gaps().filter((gap) => gap.at >= since && this.stillLost(gap).some(({ minor }) => !minor))
  }

  before(step: StepRecord): Snapshot {
    return readPages(this.store, step.workTree, step.pages)
  }

  after(step: StepRecord): Snapshot {
    return readPages(this.store, step.workTree, (this.endOf(step) ?? step).pages)
  }

  /**
   * A snapshot by hand has no end, and neither has a step that was interrupted. Each lasts until the next snapshot,
   * or until now. Undefined if nothing changed in that time, or if it can no longer be worked out.
   */
  endOf(step: StepRecord): StepEnd | undefined {
    if (step.end) return step.end
    if (!this.inferred.has(step)) this.inferred.set(step, this.infer(step))
    return this.inferred.get(step)
  }

  private infer(step: StepRecord): StepEnd | undefined {
    const { store } = this
    const next = this.steps.findLast(({ at, workTree }) => at > step.at && workTree === step.workTree)
    try {
      if (next && isSamePages(next.pages, step.pages)) return undefined
      const before = this.before(step)
      const after = next
        ? { pages: next.pages, snapshot: this.before(next) }
        : takeSnapshot(store, step.workTree, before.files.keys(), (taken) => taken)
      return { ...outcomeOf(store, step, before, after).end, at: next?.at ?? Date.now() }
    } catch {
      // One damaged step must not hide the others. Asking for it by its id gives the cause.
      return undefined
    }
  }

  /** The agent's step that ran this command of ours, if one did. */
  callerOf({ at, session }: StepRecord): StepRecord | undefined {
    const ran = (step: StepRecord): boolean =>
      step.at <= at && at <= (step.end?.at ?? 0) && step.command.includes('safety-hooks')
    return session === undefined ? this.steps.find((step) => step.agent && ran(step)) : undefined
  }

  /** What the step lost that could be brought back, and has not been. */
  stillLost(step: StepRecord): StepLoss[] {
    const isReturned = ({ id }: StepLoss): boolean => (this.returnedAt.get(id) ?? 0) > step.at
    const losses = this.endOf(step)?.losses ?? []
    return losses.filter((loss) => loss.kind !== 'unsaved' && !isReturned(loss) && !this.isOnDisk(step, loss))
  }

  private isOnDisk({ workTree }: StepRecord, { kind, name, id }: StepLoss): boolean {
    const stats = kind === 'file' ? statsAt(workTree, name) : undefined
    const isSmall = stats && stats.size <= this.store.policy.snapshots.file_megabytes * MEGABYTE
    const content = isSmall && contentOf(workTree, name, stats)
    return content ? blobId(content, hashOf(id)) === id : false
  }

  /** The latest step here that lost work. An agent's own files count only when nobody else's are missing. */
  stepToUndo(workTree: string): StepRecord | undefined {
    const here = this.steps.filter((step) => step.workTree === workTree)
    const undos = here.filter(({ kind }) => kind === 'undo')
    const undone = new Set(undos.filter(({ end }) => end).map(({ source }) => source))
    const interrupted = new Set(undos.filter(({ end }) => !end).map(({ source }) => source))
    const open = here.filter(({ id }) => !undone.has(id))
    // A restore that lost nothing is reversed only while nothing has been built on it.
    const latest = open.find(({ kind, end }) => kind !== 'undo' && end?.changed.length)
    const needsUndo = (step: StepRecord): boolean =>
      interrupted.has(step.id) ||
      (step.kind === 'restore' && (step.end ? step === latest : Boolean(this.endOf(step)?.changed.length))) ||
      this.stillLost(step).some(({ minor }) => !minor)
    return open.find(needsUndo) ?? open.find((step) => this.stillLost(step).length > 0)
  }
}
