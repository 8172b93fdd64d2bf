import { UserError } from '../../errors.js'
import { gitUser } from '../../git/config.js'
import type { Repository } from '../../git/repository.js'
import { safeguardContext } from '../../safeguards/run.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import type { Store } from '../../state/store.js'
import { truncate } from '../../text/printable.js'
import { confirmationOf, type Entry, isLearned, KEPT, type RecordedStop } from './entry.js'
import { mayHoldStop } from './fingerprint.js'
import { forgetUnanswered, listFingerprints, memoryStore, readEntry, updateEntry } from './storage.js'

export interface FoundStop {
  repository: Repository | undefined
  store: Store
  fingerprint: string
  entry: Entry
  stop: RecordedStop
}

/** Looks in the repository's memory, then among the stops made outside any repository. */
export function findStop(here: Repository | undefined, typedId: string): FoundStop {
  const id = typedId.trim().toLowerCase()
  for (const repository of new Set([here, undefined])) {
    const store = memoryStore(repository)
    for (const fingerprint of listFingerprints(store).filter((candidate) => mayHoldStop(candidate, id))) {
      const entry = readEntry(store, fingerprint)
      const stop = entry?.stops.find((recorded) => recorded.id === id)
      if (entry && stop) return { repository, store, fingerprint, entry, stop }
    }
  }
  throw new UserError(
    `No stop has the id "${truncate(typedId, 40)}". Copy it from the guard's message, ` +
      'and run this in the repository where the command was stopped.',
  )
}

export function requireUnused(entry: Entry, id: string): void {
  if (confirmationOf(entry, id)?.usedAt === undefined) return
  throw new UserError(`${id} was confirmed, and its one run is used. Try the command again to get a new id.`)
}

export interface ConfirmOptions {
  /** The person said yes at the agent's own prompt, and the command has already run. */
  alreadyRun?: boolean
  sessionId?: string
}

/** Records a yes. One stop counts once, however often it is confirmed. Says whether the command is now learned. */
export function confirmStop(found: FoundStop, { alreadyRun, sessionId }: ConfirmOptions = {}): { learned: boolean } {
  const { repository, store, fingerprint, stop } = found
  const at = Date.now()
  const learned = updateEntry(store, fingerprint, found.entry, (entry) => {
    requireUnused(entry, stop.id)
    const others = entry.confirmations.filter((given) => given.stop.id !== stop.id)
    entry.confirmations = [...others, { stop, at, ...(alreadyRun && { usedAt: at }) }].slice(-KEPT)
    entry.rejectedAt = undefined
    return isLearned(entry, stop)
  })
  // Safeguard 10-guard-confirmed: a stop that people always confirm is a false alarm.
  safeguardTriggered('10-guard-confirmed', detailOf(found), repository && safeguardContext(repository, sessionId))
  forgetUnanswered(store)
  return { learned }
}

/** Records a no, which also withdraws every earlier yes to this command. */
export function rejectStop(found: FoundStop): void {
  const { repository, store, fingerprint } = found
  updateEntry(store, fingerprint, found.entry, (entry) => {
    entry.confirmations = []
    entry.rejectedAt = Date.now()
  })
  // Safeguard 11-guard-rejected: a stop that a person upholds is a loss that did not happen.
  safeguardTriggered('11-guard-rejected', detailOf(found), repository && safeguardContext(repository))
  forgetUnanswered(store)
}

function detailOf({ repository, entry, stop }: FoundStop): string {
  return `(${stop.rule}) ${stop.id} by ${gitUser(repository ?? { cwd: process.cwd() })}: ${entry.command}`
}
