import { statSync } from 'node:fs'
import { join } from 'node:path'
import { readIfPresent } from '../fs/files.js'
import { readPages } from './pages.js'
import { type BytePath, toText } from './paths.js'
import { allTips, idsOf, NO_REFS, readRefs } from './refs.js'
import type { Snapshot } from './snapshot.js'
import { readStep, STEPS, type StepEnd, type StepLoss, type StepRecord } from './steps.js'
import { type SnapshotStore, storeFilesIn, writeStoreFile } from './store.js'

// A step's two snapshots also show what others did meanwhile: a subagent's calls, an agent in another worktree,
// or an `undo` that the step itself ran. Each of those has been judged already, and knew more.

/** A file's clock may lag the system's, or count whole seconds. */
const CLOCK_LAG_MS = 2_000

const LAST_END = 'last-end'

type Ended = StepRecord & { end: StepEnd }

export const noteEnd = (store: SnapshotStore, { at }: StepEnd): void => writeStoreFile(store, LAST_END, String(at))

/** The steps that ended while this one ran, in that order. */
export function endedDuring(store: SnapshotStore, step: StepRecord): Ended[] {
  const changedAt = (name: string): number =>
    statSync(join(store.folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
  // Listing the steps costs more the longer a run goes on, so the usual case is told by one small file.
  if (!(Number(readIfPresent(join(store.folder, LAST_END))) > step.at)) return []
  return storeFilesIn(store, STEPS)
    .flatMap((file) => (changedAt(file) > step.at - CLOCK_LAG_MS && readStep(store, file)) || [])
    .filter((other): other is Ended => other.end !== undefined && other.end.at > step.at)
    .sort((one, other) => one.end.at - other.end.at)
}

/** Paths that somebody else wrote meanwhile, which are not this run's work. */
export function writtenByOthers(step: StepRecord, others: Ended[]): BytePath[] {
  return others
    .filter(({ workTree, session }) => workTree === step.workTree && session !== step.session)
    .flatMap(({ end }) => end.changed.map((change) => change.slice(1)))
}

/** Takes out of a step's end what the others account for. */
export function withoutOthers(
  store: SnapshotStore,
  end: StepEnd,
  [before, after]: [Snapshot, Snapshot],
  others: Ended[],
): StepEnd {
  if (others.length === 0 || end.losses.length + end.forbidden.length === 0) return end
  const sides = others.map((other) => ({
    other,
    from: readPages(store, other.workTree, other.pages),
    to: readPages(store, other.workTree, other.end.pages),
  }))
  const here = sides.filter(({ other }) => other.workTree === before.workTree)
  /** Whether the others' changes, one after another, lead from what this step found to what it left. */
  const isTheirs = (path: BytePath): boolean => {
    const stateIn = ({ files, index, skipped }: Snapshot): string => {
      const file = files.get(path)
      const id = file?.now?.id === file?.base?.id ? undefined : (file?.now?.id ?? 'deleted')
      return JSON.stringify([id, index.get(path)?.entries, skipped.get(path)])
    }
    let [state, isChanged] = [stateIn(before), false]
    for (const { other, from, to } of here) {
      // An edit's end may be recorded late, in the background, and then shows more than the edit did.
      if (other.isTargeted && !other.command.includes(toText(path))) continue
      if (stateIn(from) !== state || stateIn(to) === state || isUntold(other, path)) continue
      ;[state, isChanged] = [stateIn(to), true]
    }
    return isChanged && state === stateIn(after)
  }
  const dropped = new Set(
    sides.flatMap(({ from, to }) => {
      const kept = tipsIn(store, to)
      return [...tipsIn(store, from)].filter((id) => !kept.has(id))
    }),
  )
  const isKnown = ({ kind, name, id }: StepLoss): boolean =>
    kind === 'branch' || kind === 'stash' ? dropped.has(id) : isTheirs(name)
  return {
    ...end,
    losses: end.losses.filter((loss) => !isKnown(loss)),
    forbidden: end.forbidden.filter(({ path }) => !isTheirs(path)),
  }
}

/** An undo or a restore gives no notice itself, so the step that ran it must. */
function isUntold({ kind, end }: Ended, path: BytePath): boolean {
  const isHarmed =
    end.forbidden.some((one) => one.path === path) || end.losses.some(({ name, minor }) => name === path && !minor)
  return (kind === 'undo' || kind === 'restore') && isHarmed
}

function tipsIn(store: SnapshotStore, { repositories }: Snapshot): Set<string> {
  return idsOf([...repositories.values()].flatMap(({ refs }) => allTips(readRefs(store, refs) ?? NO_REFS)))
}
