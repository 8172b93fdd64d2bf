import * as v from 'valibot'
import { UserError } from '../errors.js'
import { checksum } from '../text/checksum.js'
import { putObject, readObject } from './objects.js'
import { emptySnapshot, objectIdSchema, PARTS, type Part, type Snapshot } from './snapshot.js'
import type { SnapshotStore } from './store.js'

// A snapshot is stored as sorted rows, cut into pages. Where a page ends depends only on the paths, so one edit among
// thousands of saved files makes one new page.

const ROWS_A_PAGE = 128
/** A page that is shorter stays in the step's record, since a file of its own would take a whole block. */
const INLINE_CHARACTERS = 1_500
const PART_NAMES = Object.keys(PARTS) as Part[]

const rowsSchema = v.array(v.tuple([v.picklist(PART_NAMES), v.string(), v.unknown()]))
export const pagesSchema = v.array(v.union([objectIdSchema, rowsSchema]))
export type Pages = v.InferOutput<typeof pagesSchema>
type Rows = v.InferOutput<typeof rowsSchema>

export function writePages(store: SnapshotStore, snapshot: Snapshot): Pages {
  const pages: Rows[] = []
  for (const part of PART_NAMES) {
    let rows: Rows = []
    for (const path of [...snapshot[part].keys()].sort()) {
      if (rows.length === 0) pages.push(rows)
      rows.push([part, path, snapshot[part].get(path)])
      if (Number.parseInt(checksum(path).slice(0, 6), 16) % ROWS_A_PAGE === 0) rows = []
    }
  }
  return pages.map((rows) => {
    const text = JSON.stringify(rows)
    return text.length < INLINE_CHARACTERS ? rows : putObject(store, Buffer.from(text))
  })
}

export function readPages(store: SnapshotStore, workTree: string, pages: Pages): Snapshot {
  const snapshot = emptySnapshot(workTree)
  for (const page of pages) {
    const rows = typeof page === 'string' ? readObject(store, page)?.toString() : page
    if (!rows) throw new UserError('That snapshot is damaged: part of its list of files is missing from the store.')
    for (const [part, path, entry] of typeof rows === 'string' ? v.parse(rowsSchema, JSON.parse(rows)) : rows)
      (snapshot[part] as Map<string, unknown>).set(path, v.parse(PARTS[part], entry))
  }
  return snapshot
}

export const isSamePages = (one: Pages, other: Pages): boolean => JSON.stringify(one) === JSON.stringify(other)
