import { UserError } from '../../errors.js'
import { plural } from '../../text/words.js'
import type { Guardian } from '../memory.js'
import { reviews, type StoredReview } from '../review/reviews.js'
import { listSessions } from '../session/find.js'
import { ENTRY_KINDS, type OracleEntry, oracleEntries } from './entries.js'
import { isWithin } from './judge.js'
import { coverage, termsOf } from './wording.js'

const RESULT_LIMIT = 20
/** The share of the words searched for that a result must have. */
const LEAST_MATCH = 0.3

/** Anything that the Oracle remembers, in one form. */
export interface Memory extends Omit<OracleEntry, 'kind' | 'source'> {
  kind: OracleEntry['kind'] | 'review' | 'error'
}

function fromReview({ id, at, files, task, suggestions }: StoredReview): Memory {
  const said = suggestions.filter(({ shown }) => shown).map(({ text, outcome }) => `${text} (${outcome})`)
  return {
    id,
    kind: 'review',
    at,
    text: `${task === undefined ? plural(files.length, 'file') : 'A plan'}. ${said.join(' ') || 'No suggestions.'}`,
  }
}

/** The newest first. */
export function listMemories(guardian: Guardian): Memory[] {
  const all = [...oracleEntries.read(guardian), ...reviews.read(guardian).map(fromReview)]
  return all.reverse().sort((one, other) => other.at - one.at)
}

function pastErrors(guardian: Guardian): Memory[] {
  return listSessions(guardian).flatMap(({ id, errors }) =>
    errors.map(({ signature, text, count, at }): Memory => {
      return { id: signature, kind: 'error', text, at, reason: `seen ${plural(count, 'time')} in session ${id}` }
    }),
  )
}

/** The closest first. Errors that agents have met are searched too. */
export function searchMemories(guardian: Guardian, query: string): Memory[] {
  const wanted = termsOf(query)
  const phrase = query.trim().toLowerCase()
  if (!phrase) throw new UserError("Say what to search for, such as: search 'connection refused'")
  const match = ({ kind, text, reason, category, path }: Memory): number => {
    const all = [text, kind === 'error' ? '' : reason, category, path].join(' ')
    return all.toLowerCase().includes(phrase) ? 1 : coverage(termsOf(all), wanted)
  }
  return [...listMemories(guardian), ...pastErrors(guardian)]
    .map((memory) => ({ memory, score: match(memory) }))
    .filter(({ score }) => score >= LEAST_MATCH)
    .sort((one, other) => other.score - one.score)
    .slice(0, RESULT_LIMIT)
    .map(({ memory }) => memory)
}

export function removeMemory(guardian: Guardian, id: string): Memory {
  const memory = listMemories(guardian).find((one) => one.id === id)
  if (!memory) throw new UserError(`The Oracle has no entry or review "${id}". Its list shows each one's id.`)
  if (memory.kind === 'review') reviews.update(guardian, (all) => all.filter((review) => review.id !== id))
  else oracleEntries.update(guardian, (all) => all.filter((entry) => entry.id !== id))
  return memory
}

const LIMITS: Record<OracleEntry['kind'], number> = { pattern: 5, 'anti-pattern': 5, rejection: 10 }

/**
 * The entries that the model is given for these files, or for a task. Paths and shared words only choose among more
 * entries than fit: "Use bcrypt" bears on code that says "md5".
 */
export function relevantEntries(guardian: Guardian, files: readonly string[], text: string): OracleEntry[] {
  const terms = termsOf(text)
  const ranked = oracleEntries.read(guardian).flatMap((entry) => {
    const { path, source, kind } = entry
    const isHere = path !== undefined && files.some((file) => isWithin(file, path))
    const share = coverage(terms, termsOf(`${entry.text} ${entry.category ?? ''}`))
    const isElsewhere = source === 'person' && path !== undefined && !isHere && files.length > 0
    // An accepted suggestion was about one spot, and a rejection is of use only to a review.
    const isStray = source === 'feedback' && kind === 'pattern' && !isHere && share < 0.5
    if (isElsewhere || isStray || (kind === 'rejection' && files.length === 0)) return []
    return { entry, score: Number(source === 'person') * 2 + Number(isHere) + share }
  })
  ranked.sort((one, other) => other.score - one.score || other.entry.at - one.entry.at)
  const entries = ranked.map(({ entry }) => entry)
  return ENTRY_KINDS.flatMap((kind) => entries.filter((entry) => entry.kind === kind).slice(0, LIMITS[kind]))
}
