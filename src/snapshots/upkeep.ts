import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { messageOf } from '../errors.js'
import { readIfPresent } from '../fs/files.js'
import { isLocked } from '../fs/lock.js'
import { GitTimeoutError } from '../git/run.js'
import { contextUnlessNewer } from '../safeguards/run.js'
import { programFile } from '../state/installation.js'
import { parseJson } from '../state/store.js'
import { checksum } from '../text/checksum.js'
import { truncate } from '../text/printable.js'
import {
  createStore,
  DAY_MS,
  MEGABYTE,
  readUsage,
  resetUsage,
  type SnapshotStore,
  storeFilesIn,
  withStoreLock,
  writeStoreFile,
} from './store.js'

// What keeps automatic snapshots from being a burden: a failure stops nobody, and pruning runs on the side.

const FAILURES = 'failures'
const PAUSE_MS = { first: 15_000, longest: 1_800_000 }
const CAUSE_LIMIT = 300
/** Shares of the size limit: pruning starts above the one, once the store has grown by the other. */
const PRUNING = { above: 0.75, growth: 0.05 }

const failureSchema = v.object({
  workTree: v.string(),
  cause: v.string(),
  since: v.number(),
  count: v.number(),
  retryAt: v.number(),
  isTold: v.boolean(),
})
export type Failure = v.InferOutput<typeof failureSchema>

const failureName = (workTree: string): string => `${FAILURES}/${checksum(workTree)}`

function readFailure({ folder }: SnapshotStore, name: string): Failure | undefined {
  const file = `${folder}/${name}`
  return existsSync(file) ? parseJson(readIfPresent(file)?.toString() ?? '', failureSchema) : undefined
}

export function readFailures(store: SnapshotStore): Failure[] {
  return storeFilesIn(store, FAILURES).flatMap((name) => readFailure(store, name) ?? [])
}

export function writeFailure(store: SnapshotStore, failure: Failure): void {
  try {
    createStore(store)
    writeStoreFile(store, failureName(failure.workTree), JSON.stringify(failure))
  } catch {
    // On a full disk, stderr is all that there is.
  }
}

export function clearFailure({ folder }: SnapshotStore, workTree: string): void {
  rmSync(join(folder, failureName(workTree)), { force: true })
}

/** Never throws. After a failure it does not try again for a while, twice as long each time. */
export async function unlessFailing<Result>(
  store: SnapshotStore,
  { workTree, session }: { workTree: string; session?: string | undefined },
  work: () => Result,
): Promise<Result | undefined> {
  let last: Failure | undefined
  try {
    last = readFailure(store, failureName(workTree))
    if (last && Date.now() < last.retryAt) return undefined
    const result = work()
    if (last) clearFailure(store, workTree)
    return result
  } catch (error) {
    const cause = error instanceof GitTimeoutError ? 'it ran out of time' : truncate(messageOf(error), CAUSE_LIMIT)
    const count = (last?.count ?? 0) + 1
    const retryAt = Date.now() + Math.min(PAUSE_MS.first * 2 ** (count - 1), PAUSE_MS.longest)
    writeFailure(store, {
      workTree,
      cause,
      count,
      retryAt,
      since: last?.since ?? Date.now(),
      isTold: last?.isTold ?? false,
    })
    if (last) return undefined
    const { safeguardTriggered } = await import('../safeguards/trigger.js')
    // Safeguard 18-snapshot-failed: the steps that follow cannot be undone, and nothing else shows that.
    safeguardTriggered('18-snapshot-failed', `${workTree}: ${cause}`, contextUnlessNewer(store.repository, session))
    return undefined
  }
}

export function isPruningDue(store: SnapshotStore): boolean {
  const { bytes, pruned } = readUsage(store)
  const limit = store.policy.snapshots.total_megabytes * MEGABYTE
  if (!pruned && bytes > 0) withStoreLock(store, () => resetUsage(store, bytes))
  const hasGrown = !pruned || bytes > pruned.bytes + limit * PRUNING.growth || pruned.bytes > limit
  return (bytes > limit * PRUNING.above && hasGrown) || (pruned !== undefined && Date.now() - pruned.at > DAY_MS / 4)
}

/** The process shares no pipe with the agent, which would wait for it to close. */
export async function pruneInBackground(store: SnapshotStore): Promise<void> {
  try {
    if (!isPruningDue(store) || isLocked(`${store.folder}/pruning`)) return
    // Some sandboxes end whatever a hook leaves running. The limit holds there too.
    if (readUsage(store).bytes > store.policy.snapshots.total_megabytes * MEGABYTE)
      return (await import('./prune.js')).prune(store)
    const { spawn } = await import('node:child_process')
    const options = { cwd: store.repository.cwd, detached: true, stdio: 'ignore', windowsHide: true } as const
    spawn(process.execPath, [programFile(), 'snapshots', 'prune'], options)
      .on('error', () => undefined)
      .unref()
  } catch {
    // It is still due at the next step, and doctor shows a store that is over its limit.
  }
}
