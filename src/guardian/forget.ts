import { existsSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { readDocument, writeDocument } from '../state/store.js'
import { DAY_MS } from './config/schema.js'
import { letters } from './mail.js'
import { type Guardian, memoryName, withMemoryLock } from './memory.js'
import { oracleEntries } from './oracle/entries.js'
import { decisions } from './oracle/feedback.js'
import { reviews } from './review/reviews.js'
import { listSessions, sessionFolderEntries } from './session/find.js'
import { readSessionFile, sessionName, updateSession } from './session/state.js'
import { learnedFactors } from './thresholds.js'

const FILE = memoryName('swept.json')
const SESSION_LIMIT = 100

/** Readers already skip what has expired. Once a day, this erases it from the disk too. */
export function forgetDaily(guardian: Guardian): void {
  const { store, now, config } = guardian
  if (!existsSync(join(store.folder, memoryName()))) return
  const days = config.learning.memory_window_days
  const last = readDocument(store, FILE, v.object({ at: v.number(), days: v.number() }))
  if (last?.days === days && Math.abs(now() - last.at) < DAY_MS) return
  writeDocument(store, FILE, { at: now(), days })
  for (const file of [letters, learnedFactors, decisions, reviews, oracleEntries]) file.prune(guardian)
  forgetSessions(guardian)
}

function forgetSessions(guardian: Guardian): void {
  const started = guardian.now()
  const kept = new Map(listSessions(guardian).map(({ id }, rank) => [sessionName(id), rank < SESSION_LIMIT && id]))
  for (const name of sessionFolderEntries(guardian)) {
    const id = kept.get(name)
    const path = join(guardian.store.folder, name)
    if (id) updateSession(guardian, id, () => undefined)
    else if (name.endsWith('.json')) {
      // Looked at again under the lock: the session may have begun or resumed a moment ago.
      withMemoryLock(guardian.store, name, () => {
        if ((readSessionFile(guardian, name)?.lastAt ?? 0) < started - 60_000) rmSync(path, { force: true })
      })
    } else if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > DAY_MS) {
      rmSync(path, { recursive: true, force: true })
    }
  }
}
