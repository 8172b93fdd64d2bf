import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn } from '../../fs/files.js'
import { withLock } from '../../fs/lock.js'
import type { Repository } from '../../git/repository.js'
import {
  openStore,
  openStoreAt,
  readDocument,
  type Store,
  userStateFolders,
  writablePath,
  writeDocument,
} from '../../state/store.js'
import { confirmationOf, type Entry, entrySchema, type RecordedStop } from './entry.js'

const FOLDER = 'guard-memory'
const LOCK_WAIT_MS = 1_000
const UNANSWERED_DAYS = 30

/** Outside a repository, memory lives in the user's own state folder. */
export function memoryStore(repository: Repository | undefined): Store {
  return repository ? openStore(repository) : openStoreAt(userStateFolders()[0])
}

const fileOf = (fingerprint: string): string => `${FOLDER}/${fingerprint}.json`

export function readEntry(store: Store, fingerprint: string): Entry | undefined {
  return readDocument(store, fileOf(fingerprint), entrySchema)
}

/** Lets `change` alter the entry while nobody else can, so that one confirmation never serves two callers. */
export function updateEntry<Result>(
  store: Store,
  fingerprint: string,
  blank: Entry,
  change: (entry: Entry) => Result,
): Result {
  const update = (): Result => {
    const entry = readEntry(store, fingerprint) ?? blank
    const result = change(entry)
    writeDocument(store, fileOf(fingerprint), entry)
    return result
  }
  return withLock(writablePath(store, `${FOLDER}/${fingerprint}.lock`), update, { waitMs: LOCK_WAIT_MS })
}

const changedAt = (store: Store, fingerprint: string): number | undefined =>
  statSync(join(store.folder, fileOf(fingerprint)), { throwIfNoEntry: false })?.mtimeMs

export function listFingerprints(store: Store, changedSince?: number): string[] {
  return namesIn(join(store.folder, FOLDER))
    .flatMap((name) => name.match(/^([\da-f]+)\.json$/)?.[1] ?? [])
    .filter((fingerprint) => !changedSince || (changedAt(store, fingerprint) ?? 0) >= changedSince)
}

/** A person's answers are kept for good. */
export function forgetUnanswered(store: Store): void {
  const oldest = Date.now() - UNANSWERED_DAYS * 86_400_000
  for (const fingerprint of listFingerprints(store)) {
    const file = join(store.folder, fileOf(fingerprint))
    if ((changedAt(store, fingerprint) ?? oldest) >= oldest) continue
    const entry = readEntry(store, fingerprint)
    if (!entry?.confirmations.length && entry?.rejectedAt === undefined) rmSync(file, { force: true })
  }
}

const WAITING_DAYS = 7

export interface WaitingStop extends Pick<RecordedStop, 'id' | 'at' | 'folder' | 'verdict' | 'rule' | 'reason'> {
  command: string
}

/** The last week's stops that nobody has confirmed or rejected, oldest first. A retried command counts once. */
export function waitingStops(repository: Repository | undefined): WaitingStop[] {
  const store = memoryStore(repository)
  const since = Date.now() - WAITING_DAYS * 86_400_000
  return listFingerprints(store, since)
    .flatMap((fingerprint) => readEntry(store, fingerprint) ?? [])
    .filter(({ rejectedAt }) => rejectedAt === undefined)
    .flatMap((entry) =>
      [...new Map(entry.stops.filter((stop) => !stop.onlyExplained).map((stop) => [stop.folder, stop])).values()]
        .filter(({ id, at }) => at >= since && !confirmationOf(entry, id))
        .map(({ id, at, folder, verdict, rule, reason }) => ({
          id,
          command: entry.command,
          reason,
          verdict,
          rule,
          folder,
          at,
        })),
    )
    .sort((one, other) => one.at - other.at)
}
