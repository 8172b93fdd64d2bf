import { rmSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { namesIn } from '../fs/files.js'
import { readDocument, type Store, writeDocument } from '../state/store.js'

const FOLDER = 'queue'
const ITEM_FILE = /^([\da-f]{12})\.json$/

const itemSchema = v.object({
  id: v.string(),
  digest: v.string(),
  at: v.string(),
  kind: v.picklist(['branch', 'staged', 'tool-call']),
  name: v.string(),
  onto: v.nullable(v.string()),
  tip: v.nullable(v.string()),
  changes: v.array(v.object({ path: v.string(), from: v.nullable(v.string()), to: v.nullable(v.string()) })),
  cause: v.string(),
  reason: v.string(),
  confidence: v.nullable(v.number()),
  findings: v.array(
    v.object({
      check: v.string(),
      severity: v.picklist(['blocking', 'needs-person', 'note']),
      file: v.string(),
      line: v.number(),
      message: v.string(),
    }),
  ),
  diff: v.string(),
  decision: v.nullable(
    v.object({ accepted: v.boolean(), at: v.string(), by: v.string(), reason: v.string(), expires: v.string() }),
  ),
})

export type QueueItem = v.InferOutput<typeof itemSchema>

export const itemIdOf = (digest: string): string => digest.slice(0, 12)
// One file for each item: parallel reviews never write the same one, and damage costs only that item.
const fileOf = (id: string): string => join(FOLDER, `${id}.json`)

export function itemIds(store: Store): string[] {
  return namesIn(join(store.folder, FOLDER)).flatMap((name) => name.match(ITEM_FILE)?.[1] ?? [])
}

export function readItem(store: Store, id: string): QueueItem | undefined {
  const item = readDocument(store, fileOf(id), itemSchema)
  return item?.id === id ? item : undefined
}

/** Oldest first. */
export function readItems(store: Store): QueueItem[] {
  return itemIds(store)
    .flatMap((id) => readItem(store, id) ?? [])
    .sort((a, b) => (a.at < b.at ? -1 : 1))
}

export function writeItem(store: Store, item: QueueItem): void {
  writeDocument(store, fileOf(item.id), item)
}

export function removeItem(store: Store, id: string): void {
  rmSync(join(store.folder, fileOf(id)), { force: true })
}
