import type { Guardian } from '../memory.js'
import { ENTRY_KINDS, type OracleEntry, oracleEntries } from './entries.js'
import { isWithin } from './judge.js'
import { coverage, termsOf } from './wording.js'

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
