import { accessSync, constants, existsSync } from 'node:fs'
import { messageOf } from '../errors.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { plural } from '../text/words.js'
import { sizeOf } from './prune.js'
import { stepFiles } from './steps.js'
import { MEGABYTE, openSnapshots } from './store.js'
import { whyNotAWorkTree } from './survey.js'
import { readFailures } from './upkeep.js'

export interface SnapshotHealth {
  state: 'on' | 'off' | 'failing'
  detail: string
  /** The store's disk space. */
  bytes: number
}

export function inMegabytes(bytes: number): string {
  return `${(bytes / MEGABYTE).toFixed(bytes < 10 * MEGABYTE ? 1 : 0)} MB`
}

export function snapshotHealth(repository: Repository, policy: Policy): SnapshotHealth {
  const store = openSnapshots(repository, policy)
  const bytes = sizeOf(store.folder)
  const refusal = repository.workTree && whyNotAWorkTree(repository.workTree)
  if (!policy.snapshots.enabled) return { state: 'off', detail: 'switched off by the policy', bytes }
  if (refusal) return { state: 'off', detail: refusal, bytes }
  try {
    if (existsSync(store.folder)) accessSync(store.folder, constants.W_OK | constants.X_OK)
  } catch (error) {
    return { state: 'failing', detail: `the store cannot be written: ${messageOf(error)}`, bytes }
  }
  const failure = readFailures(store).find(({ workTree }) => existsSync(workTree))
  if (failure) {
    const where = failure.workTree === repository.workTree ? '' : ` in ${failure.workTree}`
    return {
      state: 'failing',
      detail: `none${where} since ${new Date(failure.since).toISOString()}: ${failure.cause}`,
      bytes,
    }
  }
  const detail = `${plural(stepFiles(store).length, 'step')}, ${inMegabytes(bytes)} of ${policy.snapshots.total_megabytes}`
  return { state: 'on', detail, bytes }
}
