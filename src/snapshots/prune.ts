import { lstatSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn } from '../fs/files.js'
import { isRunning, tryLock } from '../fs/lock.js'
import { sleep } from '../text/streams.js'
import { fileAway } from './begin.js'
import { History } from './history.js'
import { objectName } from './objects.js'
import { References } from './references.js'
import { OPEN, readStep, STEPS, type StepRecord, stepFiles } from './steps.js'
import {
  DAY_MS,
  MEGABYTE,
  notePruned,
  readUsage,
  resetUsage,
  type SnapshotStore,
  spaceFor,
  storeFilesIn,
  withStoreLock,
} from './store.js'

/** Shares of the size limit. Ordinary steps go early, to make room for a while; lost work stays as long as it can. */
const PRUNED_TO = { ordinary: 0.6, losses: 0.9 }
/** The lock is given up after this many, so that no agent waits. */
const REMOVALS_AT_ONCE = 300
const LONGEST_PRUNING_MS = 600_000

/** Brings the store within its limits. Does nothing while another process is at it. */
export function prune(store: SnapshotStore): void {
  const release = tryLock(join(store.folder, 'pruning'), { staleMs: LONGEST_PRUNING_MS })
  if (!release) return
  try {
    removeLitter(store)
    const usageBefore = readUsage(store).bytes
    const sizes = new Map(objectsIn(store).map((id) => [id, sizeOf(join(store.folder, objectName(id)))]))
    const history = new History(store)
    const references = new References(store)
    const { dropped, bytes } = chooseSteps(history, references, sizes)
    notePruned(
      store,
      dropped.reduce((latest, { at }) => Math.max(latest, at), 0),
    )
    // Records go first: an object that nothing names is only waste, but a record without its objects is a false promise.
    for (const step of dropped) rmSync(join(store.folder, step.file), { force: true })
    sweep(store, references, [...sizes.keys()], history.steps)
    withStoreLock(store, () => resetUsage(store, bytes + readUsage(store).bytes - usageBefore))
  } finally {
    release()
  }
}

export function objectsIn(store: SnapshotStore): string[] {
  const files = storeFilesIn(store, 'objects').flatMap((folder) => storeFilesIn(store, folder))
  return files.map((file) => file.replace(/^objects|\//g, ''))
}

/** The disk space of a file, or of a folder with all in it. */
export function sizeOf(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  const inside = stats?.isDirectory() ? namesIn(path) : []
  return inside.reduce((sum, name) => sum + sizeOf(join(path, name)), spaceFor(stats?.size ?? 0))
}

function chooseSteps(
  history: History,
  references: References,
  sizes: Map<string, number>,
): { dropped: StepRecord[]; bytes: number } {
  const { store } = history
  const { days, total_megabytes } = store.policy.snapshots
  const recordSize = ({ file }: StepRecord): number => sizeOf(join(store.folder, file))
  const dropped = history.steps.filter(({ at }) => at < Date.now() - days * DAY_MS)
  const kept = history.steps.slice(0, history.steps.length - dropped.length).toReversed()
  const lost = new Map(kept.map((step) => [step, step.end ? history.stillLost(step) : []]))
  const lossy = kept.filter((step) => lost.get(step)?.length)
  for (const step of kept) references.hold(references.everythingOf(step))
  for (const step of lossy) references.hold(references.essentialsOf(step))
  let bytes = sizeOf(store.folder) - dropped.reduce((sum, step) => sum + recordSize(step), 0)
  for (const [id, size] of sizes) if (!references.has(id)) bytes -= size

  const shed = (steps: StepRecord[], share: number, part: 'everythingOf' | 'essentialsOf'): void => {
    for (const step of steps.filter((step) => step !== kept.at(-1))) {
      if (bytes <= share * total_megabytes * MEGABYTE) return
      for (const id of references.release(references[part](step))) bytes -= sizes.get(id) ?? 0
      // A step that lost work first keeps only what undoing that takes.
      if (part === 'everythingOf' && lost.get(step)?.length) continue
      bytes -= recordSize(step)
      dropped.push(step)
    }
  }
  const minor = lossy.filter((step) => lost.get(step)?.every(({ minor }) => minor))
  const major = lossy.filter((step) => lost.get(step)?.some(({ minor }) => !minor))
  const harmless = kept.filter((step) => step.end && !lost.get(step)?.length)
  // A snapshot by hand, or a step that was interrupted or still runs, may hold a loss that nobody has seen.
  const unended = kept.filter(({ end }) => !end)
  shed([...harmless, ...minor], PRUNED_TO.ordinary, 'everythingOf')
  shed(minor, PRUNED_TO.ordinary, 'essentialsOf')
  shed([...major, ...unended], PRUNED_TO.losses, 'everythingOf')
  shed(major, PRUNED_TO.losses, 'essentialsOf')
  return { dropped, bytes }
}

/** Removes those of the objects that nothing needs. `counted` are the steps that `references` has been told of. */
export function sweep(store: SnapshotStore, references: References, objects: string[], counted: StepRecord[]): void {
  const ended = new Set(counted.filter(({ end }) => end).map(({ file }) => file))
  const unneeded = objects.filter((id) => !references.has(id))
  for (let at = 0; at < unneeded.length; at += REMOVALS_AT_ONCE) {
    if (at > 0) sleep(30)
    withStoreLock(store, () => {
      // A snapshot taken meanwhile may have found one of them in the store, and now rely on it.
      for (const file of stepFiles(store).filter((file) => !ended.has(file))) {
        const step = readStep(store, file)
        if (step) references.hold(references.everythingOf(step))
        if (step?.end) ended.add(file)
      }
      for (const id of unneeded.slice(at, at + REMOVALS_AT_ONCE))
        if (!references.has(id)) rmSync(join(store.folder, objectName(id)), { force: true })
    })
  }
}

/** What killed processes left, and notes that have outlived the snapshots that they speak of. */
export function removeLitter(store: SnapshotStore): void {
  const pathOf = (name: string): string => join(store.folder, name)
  const ageOf = (name: string): number =>
    Date.now() - (lstatSync(pathOf(name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now())
  const drafts = namesIn(store.folder).filter((name) => name.endsWith('.tmp'))
  const notes = ['cache', 'runs', 'failures', STEPS].flatMap((folder) => storeFilesIn(store, folder))
  const litter = [
    ...drafts.filter((name) => ageOf(name) > DAY_MS || !isRunning(Number(name.match(/^\d+|(?<=-)\d+(?=-)/)?.[0]))),
    ...notes.filter((name) => ageOf(name) > store.policy.snapshots.days * DAY_MS),
  ]
  withStoreLock(store, () => {
    for (const name of litter) rmSync(pathOf(name), { recursive: true, force: true })
    for (const file of storeFilesIn(store, OPEN).filter((file) => ageOf(file) > DAY_MS / 8)) {
      const step = readStep(store, file)
      if (step) fileAway(store, step)
      else rmSync(pathOf(file))
    }
  })
}
