import { existsSync } from 'node:fs'
import { realPathOf } from '../../fs/files.js'
import { findRepository } from '../../git/repository.js'
import { orWarn, safeguardContext } from '../../safeguards/run.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import { redactAndCut } from '../../text/redact.js'
import type { Judgement } from '../verdict.js'
import type { MemoryOptions } from './apply.js'
import { confirmationOf, covers, type Entry, isFresh, isLearned, KEPT, type RecordedStop, verdictOf } from './entry.js'
import { fingerprintOf, hashedStakes, newStopId } from './fingerprint.js'
import { memoryStore, readEntry, updateEntry } from './storage.js'

type Stopped = Judgement & { verdict: RecordedStop['verdict'] }
type Outcome = { pass: keyof typeof PASSES } | { id: string; verdict: RecordedStop['verdict']; note: string }

const PASSES = {
  confirmed: 'A person confirmed this, for one run.',
  learned: 'A person has confirmed this three times, and no more is at stake now.',
  recoverable: 'The policy lets this pass, since a snapshot holds all that it would lose.',
}
const STORED_LENGTH = 2_000
const DIFF_LENGTH = 20_000
const DUPLICATE_WINDOW_MS = 10_000
/** These cannot say what is at stake, so there is nothing to compare the next time. */
const BLIND_RULES = ['unreadable', 'unknown-target']

export function recall(judgement: Stopped, options: MemoryOptions): Judgement {
  const repository = options.repository ?? (existsSync(options.cwd) ? findRepository(options.cwd) : undefined)
  const store = memoryStore(repository)
  const fingerprint = fingerprintOf(judgement.command)
  const stop = describe(judgement, newStopId(fingerprint), options.cwd)
  const blank = (): Entry => ({ command: redactAndCut(judgement.command, STORED_LENGTH), stops: [], confirmations: [] })
  // A read-only or full disk changes no decision.
  const outcome =
    orWarn("the guard's memory was not updated", () =>
      updateEntry(store, fingerprint, blank(), (entry) => consult(entry, stop, options)),
    ) ?? consult(readEntry(store, fingerprint) ?? blank(), stop, options)

  const context = repository && safeguardContext(repository, options.sessionId)
  if ('id' in outcome) {
    const { id, verdict, note } = outcome
    const log = (): void => {
      // Safeguard 09-guard-stop: each stop is a save or a false alarm, and only the count shows how often we get in the way.
      safeguardTriggered('09-guard-stop', `${verdict} (${stop.rule}) ${id}: ${judgement.command}`, context)
    }
    if (options.deferLog) options.deferLog(log)
    else if (!options.duplicate) log()
    return { ...judgement, verdict, id, reason: `${judgement.reason}${note}` }
  }
  // Safeguard 12-guard-pass-by-memory: nobody was asked this time, so nothing else records it.
  if (outcome.pass === 'learned' && !options.duplicate)
    safeguardTriggered('12-guard-pass-by-memory', `(${stop.rule}) ${judgement.command}`, context)
  // Safeguard 22-guard-pass-recoverable: work went with nobody asked, and a person may want it back.
  if (outcome.pass === 'recoverable' && !options.duplicate)
    safeguardTriggered('22-guard-pass-recoverable', `(${stop.rule}) ${judgement.command}`, context)
  const loss = outcome.pass === 'recoverable' ? ` ${judgement.reason.replace(/ Safer: `.*`$/s, '')}` : ''
  const reason = PASSES[outcome.pass] + loss
  return { ...judgement, verdict: 'allow', rule: outcome.pass, reason, show_stash_option: false }
}

function describe({ verdict, rule, reason, stakes, bypass, diff }: Stopped, id: string, cwd: string): RecordedStop {
  const teaches = verdict === 'needs-confirm' && !bypass && !BLIND_RULES.includes(rule ?? '')
  const shown = { verdict, rule, reason: redactAndCut(reason, STORED_LENGTH), stakes: hashedStakes(stakes) }
  return {
    id,
    at: Date.now(),
    folder: realPathOf(cwd),
    ...shown,
    diff: diff && redactAndCut(diff, DIFF_LENGTH),
    teaches,
  }
}

function consult(entry: Entry, stop: RecordedStop, { explain, duplicate, isRecoverable }: MemoryOptions): Outcome {
  const open = entry.confirmations.filter(
    (given) =>
      isFresh(given, stop.at) &&
      (given.usedAt === undefined || (duplicate && stop.at - given.usedAt < DUPLICATE_WINDOW_MS)),
  )
  const confirmation = open.find((given) => covers(given.stop, stop))
  if (confirmation) {
    if (!explain && !duplicate) confirmation.usedAt = stop.at
    return { pass: 'confirmed' }
  }
  if (isLearned(entry, stop)) return { pass: 'learned' }
  if (isRecoverable && entry.rejectedAt === undefined) {
    entry.stops = entry.stops.filter((old) => old.folder !== stop.folder || confirmationOf(entry, old.id))
    return { pass: 'recoverable' }
  }
  // A retry gets the id that a person may already be typing.
  const waiting = entry.stops.find((old) => !confirmationOf(entry, old.id) && covers(old, stop) && covers(stop, old))
  const id = waiting?.id ?? stop.id
  const onlyExplained = explain && (waiting ? waiting.onlyExplained : true)
  entry.stops = [...entry.stops.filter((old) => old !== waiting), { ...stop, id, onlyExplained }].slice(-KEPT)
  const outgrown = open.some((given) => given.stop.folder === stop.folder)
  const note = outgrown ? ' More is at stake now than when it was confirmed.' : ''
  const rejected = entry.rejectedAt !== undefined
  return { id, verdict: verdictOf(entry, stop), note: rejected ? ' A person rejected this before.' : note }
}
