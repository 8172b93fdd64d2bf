import type { Repository } from '../../git/repository.js'
import { confirmationOf, type RecordedStop } from './entry.js'
import { listFingerprints, memoryStore, readEntry } from './storage.js'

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
