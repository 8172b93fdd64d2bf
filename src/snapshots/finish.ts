import { join } from 'node:path'
import { appendLine } from '../fs/append-line.js'
import { fileAway } from './begin.js'
import { type Ending, saveEnding } from './ending.js'
import { outcomeOf } from './outcome.js'
import { endedDuring, noteEnd, withoutOthers, writtenByOthers } from './overlap.js'
import { updateOwnWork } from './own-work.js'
import { isSamePages } from './pages.js'
import type { BytePath } from './paths.js'
import { endLine, OPEN, type StepEnd, type StepRecord } from './steps.js'
import { type SnapshotStore, spaceFor } from './store.js'

/** What an undo or a restore knows of itself. */
export interface Returned {
  /** The ids of the content that it brought back. */
  ids: string[]
  /** Paths at which it replaced the very damage that a step had done. */
  repaired: Set<BytePath>
}

/** Saves the work tree again and records what the step did. Undefined if there is nothing to keep of it. */
export function finishStep(store: SnapshotStore, step: StepRecord, returned?: Returned): StepEnd | undefined {
  const ending = saveEnding(store, step)
  try {
    return ending && recordEnd(store, step, ending, returned)
  } finally {
    ending?.release()
  }
}

export function recordEnd(
  store: SnapshotStore,
  step: StepRecord,
  { before, after }: Ending,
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
