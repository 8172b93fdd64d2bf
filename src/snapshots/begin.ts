import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { checksum } from '../text/checksum.js'
import { redactAndCut } from '../text/redact.js'
import type { BytePath } from './paths.js'
import type { Snapshot } from './snapshot.js'
import { OPEN, readStep, STEPS, type StepRecord, type StepStart, startLine } from './steps.js'
import { type SnapshotStore, spaceFor, writeStoreFile } from './store.js'
import { takeSnapshot } from './take.js'

const COMMAND_LIMIT = 500

export type StepDescription = Omit<StepStart, 'id' | 'at' | 'pages'>

export interface Begun {
  step: StepRecord
  snapshot: Snapshot
}

/**
 * Saves the work tree ahead of a step. With a `key`, another process can find the step to finish it.
 * `named` are the paths that the step is known to write.
 */
export function beginStep(
  store: SnapshotStore,
  about: StepDescription,
  named: Iterable<BytePath> = [],
  key?: string,
): Begun {
  return takeSnapshot(store, about.workTree, named, ({ snapshot, pages }) => {
    const id = unusedId(store)
    const start = {
      ...about,
      id,
      at: Date.now(),
      command: redactAndCut(about.command, COMMAND_LIMIT),
      pages,
    }
    const file = key ? `${OPEN}/${key}-${checksum(about.workTree)}` : `${STEPS}/${id}`
    // An agent that gives its calls no id may repeat one whose end we never heard of.
    const earlier = existsSync(`${store.folder}/${file}`) && readStep(store, file)
    if (earlier) fileAway(store, earlier)
    const line = startLine(store, start)
    writeStoreFile(store, file, line)
    store.written += spaceFor(line.length)
    return { step: { ...start, file, end: undefined }, snapshot }
  })
}

/** The first character is a letter, so that an id never reads as a number. */
function unusedId(store: SnapshotStore): string {
  const id = Math.floor(0xa000000 + Math.random() * 0x6000000).toString(16)
  return existsSync(`${store.folder}/${STEPS}/${id}`) ? unusedId(store) : id
}

/** Moves a step out of `open/`. */
export function fileAway({ folder }: SnapshotStore, step: StepRecord): void {
  mkdirSync(`${folder}/${STEPS}`, { recursive: true })
  renameSync(`${folder}/${step.file}`, `${folder}/${STEPS}/${step.id}`)
}
