import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { UserError } from '../errors.js'
import { appendLine } from '../fs/append-line.js'
import { namesIn, readIfPresent } from '../fs/files.js'
import { tryLock } from '../fs/lock.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { openStore, stateFolderOf, writablePath } from '../state/store.js'

export const MEGABYTE = 2 ** 20
/** What a snapshot on either side of an agent's step may take. */
export const STEP_TIME_MS = 5_000
export const DAY_MS = 86_400_000
const BLOCK = 4_096
const USAGE = 'usage'
const PRUNED_UNTIL = 'pruned-until'
const LONGEST_WAIT_MS = 60_000
const LONGEST_HOLD_MS = 600_000

/** One store serves all worktrees of a repository. */
export interface SnapshotStore {
  folder: string
  repository: Repository
  policy: Policy
  /** The time at which work must give up. */
  deadline: number
  /** Disk space taken since the usage file was last told. */
  written: number
}

/** A store is for its owner's eyes only, so a second user of the repository has a second one. */
export function snapshotFolderOf(repository: Repository): string {
  const first = join(stateFolderOf(repository), 'snapshots')
  const [owner, user] = [statSync(first, { throwIfNoEntry: false })?.uid, process.getuid?.()]
  return owner === undefined || user === undefined || owner === user ? first : `${first}-${user}`
}

export function openSnapshots(
  repository: Repository,
  policy: Policy,
  timeMs = Number.POSITIVE_INFINITY,
): SnapshotStore {
  // Refuses state from a newer release.
  openStore(repository)
  return { folder: snapshotFolderOf(repository), repository, policy, deadline: Date.now() + timeMs, written: 0 }
}

export function requireTime({ deadline }: SnapshotStore): void {
  if (Date.now() > deadline) throw new Error('it ran out of time')
}

export function createStore({ folder, repository }: SnapshotStore): void {
  if (!existsSync(folder))
    mkdirSync(writablePath(openStore(repository), basename(folder)), { recursive: true, mode: 0o700 })
}

/** Objects and the record that names them are written under one lock, so that pruning never comes between them. */
export function withStoreLock<Result>(store: SnapshotStore, work: () => Result): Result {
  createStore(store)
  const waitMs = Math.min(store.deadline - Date.now(), LONGEST_WAIT_MS)
  const release = tryLock(`${store.folder}/lock`, { waitMs, staleMs: LONGEST_HOLD_MS })
  if (!release)
    throw new UserError('another safety-hooks process still holds the store. Try again when it has finished')
  try {
    return work()
  } finally {
    try {
      if (store.written !== 0) appendLine(`${store.folder}/${USAGE}`, String(store.written))
      store.written = 0
    } finally {
      release()
    }
  }
}

export const spaceFor = (bytes: number): number => Math.ceil(bytes / BLOCK) * BLOCK

/** Whole or not at all, even if we are killed. Like git with its loose objects, it does not wait for the disk. */
export function writeStoreFile(store: SnapshotStore, name: string, content: string | Buffer): void {
  const file = `${store.folder}/${name}`
  // Drafts lie in one place, where pruning finds those that a killed process left.
  const draft = join(store.folder, `${process.pid}.tmp`)
  try {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(draft, content, { mode: 0o600 })
    renameSync(draft, file)
  } catch (error) {
    rmSync(draft, { force: true })
    throw error
  }
}

export interface Usage {
  bytes: number
  /** When the store was last pruned, and what that left. */
  pruned: { at: number; bytes: number } | undefined
}

/** The first line is pruning's measurement and its time, and each later one an amount added. */
export function readUsage({ folder }: SnapshotStore): Usage {
  const lines = readIfPresent(`${folder}/${USAGE}`)?.toString().split('\n') ?? []
  const [bytes = 0, at] = (lines[0] ?? '').split(' ').map(Number)
  return {
    bytes: lines.reduce((sum, line) => sum + (Number.parseInt(line, 10) || 0), 0),
    pruned: at ? { at, bytes } : undefined,
  }
}

export function resetUsage(store: SnapshotStore, bytes: number): void {
  writeStoreFile(store, USAGE, `${bytes} ${Date.now()}\n`)
}

/** The time of the newest step that pruning has dropped. Up to then the history has holes. */
export const prunedUntil = ({ folder }: SnapshotStore): number =>
  Number(readIfPresent(`${folder}/${PRUNED_UNTIL}`)) || 0

export function notePruned(store: SnapshotStore, at: number): void {
  if (at > prunedUntil(store)) writeStoreFile(store, PRUNED_UNTIL, String(at))
}

/** What one of the store's folders holds, each named from the store's own. */
export function storeFilesIn({ folder }: Pick<SnapshotStore, 'folder'>, inner: string): string[] {
  return namesIn(`${folder}/${inner}`).map((name) => `${inner}/${name}`)
}
