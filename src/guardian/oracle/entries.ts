import * as v from 'valibot'
import { UserError } from '../../errors.js'
import { checksum } from '../../text/checksum.js'
import { plural } from '../../text/words.js'
import { memoryStart } from '../config/schema.js'
import { excerpt } from '../excerpt.js'
import { type Guardian, recordFile } from '../memory.js'

export const ENTRY_TEXT_LIMIT = 500
/** Of entries that people add, and separately of those that feedback leaves. */
const ENTRY_LIMIT = 500
export const ENTRY_KINDS = ['pattern', 'anti-pattern', 'rejection'] as const

const entrySchema = v.object({
  id: v.string(),
  kind: v.picklist(ENTRY_KINDS),
  text: v.string(),
  reason: v.optional(v.string()),
  category: v.optional(v.string()),
  /** The file or folder that it is about. */
  path: v.optional(v.string()),
  source: v.picklist(['person', 'feedback']),
  at: v.number(),
})

export type OracleEntry = v.InferOutput<typeof entrySchema>
export type NewEntry = Omit<OracleEntry, 'id' | 'at'>

/** Patterns and anti-patterns are knowledge and stay. A rejection is feedback, and expires. */
export const oracleEntries = recordFile('oracle.jsonl', entrySchema, (all, { config, now }) => {
  const current = all.filter(({ kind, at }) => kind !== 'rejection' || at >= memoryStart(config, now()))
  const surplus = new Set(current.filter((entry) => !isDeliberate(entry)).slice(0, -ENTRY_LIMIT))
  return current.filter((entry) => !surplus.has(entry))
})

const isDeliberate = ({ source, kind }: OracleEntry): boolean => source === 'person' || kind === 'anti-pattern'

/** Adds entries. One that says the same about the same place as an older one replaces it. */
export function addEntries(guardian: Guardian, drafts: readonly NewEntry[]): OracleEntry[] {
  const added = new Map(drafts.map((draft) => toEntry(draft, guardian.now())).map((entry) => [entry.id, entry]))
  if (added.size === 0) return []
  oracleEntries.update(guardian, (all) => {
    const next = [...all.filter(({ id }) => !added.has(id)), ...added.values()]
    if ([...added.values()].some(isDeliberate) && next.filter(isDeliberate).length > ENTRY_LIMIT) {
      throw new UserError(`The Oracle holds ${plural(ENTRY_LIMIT, 'entry', 'entries')} at most. Remove one first.`)
    }
    return next
  })
  return [...added.values()]
}

function toEntry(draft: NewEntry, at: number): OracleEntry {
  const text = excerpt(draft.text, ENTRY_TEXT_LIMIT)
  const reason = draft.reason && excerpt(draft.reason, ENTRY_TEXT_LIMIT)
  const id = checksum(JSON.stringify([draft.kind, draft.source, draft.path, text.toLowerCase()]))
  return { id, ...draft, text, reason, at }
}

/** One spelling for a category, whoever names it. */
export function categoryName(typed: string): string {
  return excerpt(typed.toLowerCase().replace(/[\s_]+/g, '-'), 40) || 'general'
}
