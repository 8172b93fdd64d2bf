import { findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser'
import * as v from 'valibot'
import { SENSOR_INVENTORY_PATH } from '../policy/schema.js'
import { decodeText } from '../text/decode.js'
import { lineAt, parseJsonc } from '../text/jsonc.js'
import { printable, truncate } from '../text/printable.js'
import { FIRST_OWN_ORDINAL } from './names.js'

export const INVENTORY_SIZE_LIMIT = 1024 * 1024
export const SLUG_LIMIT = 64
export const SLUG = /^[a-z][a-z\d]*(?:-[a-z\d]+)*$/

const text = v.string('must be text')
const time = v.pipe(text, v.isoTimestamp('must be an ISO time'))
const name = v.pipe(
  text,
  v.check((value) => {
    const slug = value.match(/^\d{1,6}-(.*)$/)?.[1] ?? ''
    return slug.length <= SLUG_LIMIT && SLUG.test(slug)
  }, 'must be an ordinal and a slug, such as 101-retry-exhausted'),
)

// A name is a key so that TypeScript can read the names from this file. Unknown keys are kept, and ignored.
const inventorySchema = v.object(
  {
    version: v.literal(1, 'must be 1; a higher version needs a newer safety-hooks'),
    /** Shows that the newest name was dropped, even where there is no history. */
    lastOrdinal: v.pipe(v.number('must be a whole number'), v.safeInteger('must be a whole number')),
    sensors: v.record(
      name,
      v.object(
        {
          introduced: v.pipe(text, v.isoDate('must be a date, such as 2026-03-31')),
          addedAt: v.optional(time),
          promptedBy: v.optional(text),
          successor: v.optional(name),
          retired: v.optional(v.object({ at: time }, 'must be an object')),
        },
        'must be an object',
      ),
      'must be an object with one key for each name',
    ),
  },
  'must be an object',
)

export type OwnInventory = v.InferOutput<typeof inventorySchema>

export function emptyInventory(): OwnInventory {
  return { version: 1, lastOrdinal: FIRST_OWN_ORDINAL - 1, sensors: {} }
}

export function inventoryTooLarge(size: number): string {
  return `${SENSOR_INVENTORY_PATH} has ${size} bytes, and the limit is ${INVENTORY_SIZE_LIMIT}.`
}

/** `problem` is `FILE:LINE: what is wrong`. */
export function parseInventory(bytes: Buffer): { inventory: OwnInventory } | { problem: string } {
  const parsed = parseJsonc(bytes, SENSOR_INVENTORY_PATH)
  if ('problem' in parsed) return parsed
  if (parsed.value === undefined) return { inventory: emptyInventory() }

  const source = decodeText(bytes)
  const tree = parseTree(source)
  const problemAt = (node: Node | undefined, problem: string): { problem: string } => {
    return { problem: printable(`${SENSOR_INVENTORY_PATH}:${lineAt(source, node?.offset ?? 0)}: ${problem}`) }
  }
  const nodeAt = (path: JSONPath): Node | undefined => tree && findNodeAtLocation(tree, path)

  const result = v.safeParse(inventorySchema, parsed.value, { abortEarly: true })
  if (!result.success) {
    const [issue] = result.issues
    const path = issue.path?.map(({ key }) => String(key)) ?? []
    const fault = issue.input === undefined ? 'is missing' : `${issue.message} (found ${truncate(issue.received, 60)})`
    const subject = truncate(path.join('.'), 100) || 'the inventory'
    return problemAt(nodeAt(path) ?? nodeAt(path.slice(0, -1)), `${subject} ${fault}`)
  }
  const repeated = repeatedKey(nodeAt(['sensors']))
  return repeated
    ? problemAt(repeated, `${repeated.value} is reused: it is listed twice`)
    : { inventory: result.output }
}

// A JSON parser keeps the last of two equal keys and says nothing.
function repeatedKey(object: Node | undefined): Node | undefined {
  const seen = new Set<unknown>()
  for (const property of object?.children ?? []) {
    const key = property.children?.[0]
    if (seen.has(key?.value)) return key
    seen.add(key?.value)
  }
  return undefined
}
