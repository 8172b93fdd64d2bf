import type { Stats } from 'node:fs'
import type { WorkTreeStatus } from './git.js'
import type { BytePath } from './paths.js'
import { SKIPPED, type Snapshot, type Version } from './snapshot.js'
import type { StatCache } from './stat-cache.js'
import { MEGABYTE, type SnapshotStore, spaceFor } from './store.js'

/** A file that a snapshot is going to save. */
export interface Candidate {
  /** Undefined for a deleted file. */
  stats: Stats | undefined
  /** 'itself' for a file that git calls unchanged. */
  base: Version | null | 'itself'
  generated?: true
}

export interface Candidates {
  /** With its `index`, `folders` and `skipped` filled in. */
  snapshot: Snapshot
  candidates: Map<BytePath, Candidate>
  statuses: Map<BytePath, WorkTreeStatus>
}

/** A survey in progress. */
export interface Search extends Candidates {
  store: SnapshotStore
  cache: StatCache
  ignored: Set<BytePath>
  isExcluded(path: BytePath): boolean
  /** Gives the reason if that repository is skipped. */
  surveyNested(folder: BytePath): string | undefined
  /** What is left of one snapshot's share of the store. */
  room: number
}

export const generatedIf = (is: boolean): { generated?: true } => (is ? { generated: true } : {})

export function skip({ snapshot }: Search, path: BytePath, reason: string, size?: number, isGenerated = false): void {
  snapshot.skipped.set(path, { reason, ...(size !== undefined && { size }), ...generatedIf(isGenerated) })
}

export function addFile(search: Search, path: BytePath, candidate: Candidate): void {
  const { stats, generated } = candidate
  if (stats && !stats.isFile() && !stats.isSymbolicLink()) return
  const size = stats?.size ?? 0
  let reason: string | undefined
  if (search.isExcluded(path)) reason = SKIPPED.excluded
  else if (size > search.store.policy.snapshots.file_megabytes * MEGABYTE) reason = SKIPPED.tooLarge
  else if (spaceFor(size) > search.room) reason = SKIPPED.noRoom
  if (reason) {
    search.candidates.delete(path)
    skip(search, path, reason, stats?.size, generated)
    return
  }
  search.room -= spaceFor(size)
  search.candidates.set(path, candidate)
}
