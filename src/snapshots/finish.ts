import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { appendLine } from '../fs/append-line.js'
import { readIfPresent } from '../fs/files.js'
import { parseJson } from '../state/store.js'
import { checksum } from '../text/checksum.js'
import { fileAway } from './begin.js'
import { outcomeOf } from './outcome.js'
import { updateOwnWork } from './own-work.js'
import { isSamePages, type Pages, readPages } from './pages.js'
import type { BytePath } from './paths.js'
import { endLine, OPEN, type StepEnd, type StepRecord } from './steps.js'
import { type SnapshotStore, spaceFor, writeStoreFile } from './store.js'
import { takeSnapshot } from './take.js'

const LAST_RETURN = 'last-return'
const returnSchema = v.object({ at: v.number(), paths: v.array(v.string()), repaired: v.array(v.string()) })

/**
 * An agent may run `undo` or `restore` as a step of its own. What that writes is not the agent's work, and where it
 * repairs what a notice spoke of, it gets no notice itself.
 */
export function noteReturn(store: SnapshotStore, paths: BytePath[], repaired: BytePath[]): void {
  const earlier = readReturn(store, Date.now() - 60_000)
  const written = new Set(paths)
  const note = {
    at: Date.now(),
    paths: [...new Set([...(earlier?.paths ?? []), ...paths])],
    repaired: [...new Set([...(earlier?.repaired ?? []).filter((path) => !written.has(path)), ...repaired])],
  }
  writeStoreFile(store, LAST_RETURN, JSON.stringify(note))
}

function readReturn({ folder }: SnapshotStore, since: number): v.InferOutput<typeof returnSchema> | undefined {
  const file = join(folder, LAST_RETURN)
  const last = existsSync(file) ? parseJson(readIfPresent(file)?.toString() ?? '', returnSchema) : undefined
  return last && last.at >= since ? last : undefined
}

/** Saves the work tree again and records what the step did. Undefined if there is nothing to keep of it. */
export function finishStep(store: SnapshotStore, step: StepRecord, extra: Partial<StepEnd> = {}): StepEnd | undefined {
  const before = readPages(store, step.workTree, step.pages)
  // Named, so that a file which the step committed or ignored is still compared by its own bytes.
  return takeSnapshot(store, step.workTree, before.files.keys(), (after) => {
    // Two sets of hooks may report the same step.
    if (!existsSync(join(store.folder, step.file))) return undefined
    const isUnchanged = isSamePages(step.pages, after.pages)
    if (isRepeat(store, step.workTree, after.pages) && isUnchanged && step.kind === 'agent') {
      rmSync(join(store.folder, step.file))
      store.written -= spaceFor(JSON.stringify(step.pages).length)
      return undefined
    }
    const { end, facts, inherited } = outcomeOf(store, step, before, after)
    const returned = step.kind === 'agent' || step.kind === 'gate' ? readReturn(store, step.at) : undefined
    const written = new Set(returned?.paths)
    const repaired = new Set(returned?.repaired)
    end.losses = end.losses.filter(({ name }) => !repaired.has(name))
    end.forbidden = end.forbidden.filter(({ path }) => !repaired.has(path))
    const line = endLine({ ...end, ...extra })
    appendLine(join(store.folder, step.file), line)
    store.written += spaceFor(2 * line.length) - spaceFor(line.length)
    if (step.file.startsWith(OPEN)) fileAway(store, step)
    if (step.session && !isUnchanged) {
      const authorship = { ...facts, session: step.session, startedAt: step.at, command: step.command }
      updateOwnWork(store, facts.own, { ...authorship, inherited: new Set([...inherited, ...written]) })
    }
    return end
  })
}

/** Whether the last step that was kept ended in this very state. If not, this one becomes that step. */
function isRepeat(store: SnapshotStore, workTree: string, pages: Pages): boolean {
  const [name, state] = [`cache/${checksum(workTree)}.last`, JSON.stringify(pages)]
  if (readIfPresent(join(store.folder, name))?.toString() === state) return true
  writeStoreFile(store, name, state)
  return false
}
