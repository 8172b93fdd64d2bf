import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { appendLine } from '../fs/append-line.js'
import { readIfPresent } from '../fs/files.js'
import { checksum } from '../text/checksum.js'
import { fileAway } from './begin.js'
import { outcomeOf } from './outcome.js'
import { endedDuring, noteEnd, withoutOthers, writtenByOthers } from './overlap.js'
import { updateOwnWork } from './own-work.js'
import { isSamePages, type Pages, readPages } from './pages.js'
import type { BytePath } from './paths.js'
import type { Snapshot } from './snapshot.js'
import { endLine, OPEN, type StepEnd, type StepRecord } from './steps.js'
import { type SnapshotStore, spaceFor, writeStoreFile } from './store.js'
import { type Taken, takeSnapshot } from './take.js'

/** What an undo or a restore knows of itself. */
export interface Returned {
  /** The ids of the content that it brought back. */
  ids: string[]
  /** Paths at which it replaced the very damage that a step had done. */
  repaired: Set<BytePath>
}

/** Saves the work tree again and records what the step did. Undefined if there is nothing to keep of it. */
export function finishStep(store: SnapshotStore, step: StepRecord, returned?: Returned): StepEnd | undefined {
  const before = readPages(store, step.workTree, step.pages)
  // Named, so that a file which the step committed or ignored is still compared by its own bytes.
  return takeSnapshot(store, step.workTree, before.files.keys(), (after) => {
    // Two sets of hooks may report the same step.
    const isKept = existsSync(`${store.folder}/${step.file}`) && !dropIfIdle(store, step, after.pages)
    return isKept ? recordEnd(store, step, before, after, returned) : undefined
  })
}

function recordEnd(
  store: SnapshotStore,
  step: StepRecord,
  before: Snapshot,
  after: Taken,
  returned?: Returned,
): StepEnd {
  const { facts, inherited, ...outcome } = outcomeOf(store, step, before, after)
  const others = endedDuring(store, step)
  const end = withoutOthers(store, outcome.end, [before, after.snapshot], others)
  if (returned) {
    end.returned = returned.ids
    end.forbidden = end.forbidden.filter(({ path }) => !returned.repaired.has(path))
    end.losses = end.losses.filter(({ name }) => !returned.repaired.has(name))
  }
  const line = endLine(end)
  appendLine(join(store.folder, step.file), line)
  store.written += spaceFor(2 * line.length) - spaceFor(line.length)
  if (step.file.startsWith(OPEN)) fileAway(store, step)
  noteEnd(store, end)
  if (step.session && !isSamePages(step.pages, after.pages)) {
    const authorship = { ...facts, session: step.session, startedAt: step.at, command: step.command }
    updateOwnWork(store, facts.own, {
      ...authorship,
      inherited: new Set([...inherited, ...writtenByOthers(step, others)]),
    })
  }
  return end
}

function dropIfIdle(store: SnapshotStore, step: StepRecord, pages: Pages): boolean {
  if (!isRepeat(store, step.workTree, pages) || !isSamePages(step.pages, pages) || step.kind !== 'agent') return false
  rmSync(`${store.folder}/${step.file}`)
  store.written -= spaceFor(JSON.stringify(step.pages).length)
  return true
}

/** Whether the last step that was kept ended in this very state. If not, this one becomes that step. */
function isRepeat(store: SnapshotStore, workTree: string, pages: Pages): boolean {
  const [name, state] = [`cache/${checksum(workTree)}.last`, JSON.stringify(pages)]
  if (readIfPresent(`${store.folder}/${name}`)?.toString() === state) return true
  writeStoreFile(store, name, state)
  return false
}
