import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type * as v from 'valibot'
import { writeAtomically } from '../fs/files.js'
import { withLock } from '../fs/lock.js'
import type { Repository } from '../git/repository.js'
import { ourCommand } from '../state/installation.js'
import { openStore, readRecords, type Store, writablePath } from '../state/store.js'
import type { Config } from './config/schema.js'
import { memoryStart } from './config/schema.js'

const FOLDER = 'guardian'
// Less than the time that an agent gives a hook.
const LOCK_WAIT_MS = 8_000

/** What every part of Guardian works from. */
export interface Guardian {
  repository: Repository
  store: Store
  config: Config
  /** The time in milliseconds. */
  now(): number
}

export function openGuardian(repository: Repository, config: Config): Guardian {
  return { repository, store: openStore(repository), config, now: Date.now }
}

/** `guardian`, spelled so that it runs as printed. */
export function guardianCommand({ repository }: Guardian): string {
  return `${ourCommand(repository)} guardian`
}

/** The store's name for one of Guardian's files. */
export function memoryName(...parts: string[]): string {
  return join(FOLDER, ...parts)
}

export function withMemoryLock<Result>(store: Store, name: string, work: () => Result): Result {
  return withLock(writablePath(store, `${name}.lock`), work, { waitMs: LOCK_WAIT_MS, staleMs: LOCK_WAIT_MS / 2 })
}

export interface RecordFile<Item> {
  read(guardian: Guardian): Item[]
  /** Replaces the records with what `change` makes of them, while no other process can. */
  update(guardian: Guardian, change: (records: Item[]) => Item[]): void
  /** Erases what has expired. */
  prune(guardian: Guardian): void
}

/** A JSON Lines file, oldest first. Readers see only what `keep` leaves, and each update erases the rest. */
export function recordFile<Item>(
  file: string,
  schema: v.GenericSchema<unknown, Item>,
  keep: (records: Item[], guardian: Guardian) => Item[],
): RecordFile<Item> {
  const name = memoryName(file)
  const read = (guardian: Guardian): Item[] => keep(readRecords(guardian.store, name, schema), guardian)
  const update = (guardian: Guardian, change: (records: Item[]) => Item[]): void =>
    withMemoryLock(guardian.store, name, () => {
      const lines = keep(change(read(guardian)), guardian).map((record) => `${JSON.stringify(record)}\n`)
      const path = writablePath(guardian.store, name)
      if (lines.length > 0) writeAtomically(path, lines.join(''))
      else rmSync(path, { force: true })
    })
  const prune = (guardian: Guardian): void => {
    if (existsSync(join(guardian.store.folder, name))) update(guardian, (records) => records)
  }
  return { read, update, prune }
}

/** What most files keep: the newest records within the memory window. */
export function newest(limit: number): <Item extends { at: number }>(records: Item[], guardian: Guardian) => Item[] {
  return (records, { config, now }) => records.filter(({ at }) => at >= memoryStart(config, now())).slice(-limit)
}
