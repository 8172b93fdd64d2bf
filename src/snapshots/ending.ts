import { existsSync, rmSync } from 'node:fs'
import { readIfPresent } from '../fs/files.js'
import type { Release } from '../fs/lock.js'
import { checksum } from '../text/checksum.js'
import { isSamePages, type Pages, readPages } from './pages.js'
import type { Snapshot } from './snapshot.js'
import type { StepRecord } from './steps.js'
import { type SnapshotStore, spaceFor, writeStoreFile } from './store.js'
import { holdSnapshot, type Taken } from './take.js'

// Most steps change nothing and end here, so the code that judges a change is not loaded for them.

/** Both sides of a step, with the store still locked. */
export interface Ending {
  before: Snapshot
  after: Taken
  release: Release
}

/** Saves the work tree after a step. Undefined if there is nothing to keep of that step. */
export function saveEnding(store: SnapshotStore, step: StepRecord): Ending | undefined {
  const before = readPages(store, step.workTree, step.pages)
  // Named, so that a file which the step committed or ignored is still compared by its own bytes.
  const { release, ...after } = holdSnapshot(store, step.workTree, before.files.keys())
  let isKept = false
  try {
    // Two sets of hooks may report the same step.
    isKept = existsSync(`${store.folder}/${step.file}`) && !dropIfIdle(store, step, after.pages)
    return isKept ? { before, after, release } : undefined
  } finally {
    if (!isKept) release()
  }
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
