import { distance } from 'fastest-levenshtein'
import * as v from 'valibot'
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml'
import { messageOf } from '../errors.js'
import { decodeText } from '../text/decode.js'
import { nearest } from '../text/nearest.js'
import { printable, truncate } from '../text/printable.js'
import { POLICY_PATH, type Policy, policySchema } from './schema.js'
import { groupAt, type KeyPath, keyName, keyPathOf, withoutUnknownKeys } from './unknown-keys.js'

export const POLICY_SIZE_LIMIT = 64 * 1024
const MOST_SLIPS = 2
const ALIAS_LIMIT = 100

/** `data` is the file as written, with no defaults filled in. */
export interface ReadPolicy {
  policy: Policy
  data: unknown
  unknownKeys?: string[]
}

/** Each problem is `FILE:LINE: what is wrong`. `known` is what holds where they are all keys of a later release. */
export type ParsedPolicy = ReadPolicy | { problems: string[]; known?: ReadPolicy }

const problemAt = (line: number, problem: string): string => printable(`${POLICY_PATH}:${line}: ${problem}`)

export function policyTooLarge(size: number): ParsedPolicy {
  return { problems: [problemAt(1, `the file has ${size} bytes, and the limit is ${POLICY_SIZE_LIMIT}`)] }
}

export function parsePolicy(bytes: Buffer): ParsedPolicy {
  if (bytes.length > POLICY_SIZE_LIMIT) return policyTooLarge(bytes.length)
  const lines = new LineCounter()
  const lineAt = (offset: number): number => Math.max(1, lines.linePos(offset).line)
  try {
    // No-break spaces come with text that is copied from a web page.
    const source = decodeText(bytes).replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ')
    const document = parseDocument(source, { lineCounter: lines, prettyErrors: false })
    const fault = syntaxFault(document, source)
    if (fault) return { problems: [problemAt(lineAt(fault.offset), fault.message)] }
    const data: unknown = document.toJS({ maxAliasCount: ALIAS_LIMIT }) ?? {}
    const result = v.safeParse(policySchema, data, { abortPipeEarly: true })
    if (result.success) return { policy: result.output, data }
    const problems = result.issues.map((issue) => problemAt(lineAt(offsetOf(document, issue)), describe(issue)))
    const known = withoutUnknownKeys(data)
    if (!known || known.unknownKeys.some((path) => isMisspelt(data, path))) return { problems }
    const unknownKeys = known.unknownKeys.map(keyName)
    return { problems, known: { policy: known.policy, data, unknownKeys } }
  } catch (error) {
    return { problems: [problemAt(1, messageOf(error))] }
  }
}

/** Dropping a misspelt key would put its default in place of what was meant, which may protect less. */
function isMisspelt(data: unknown, path: KeyPath): boolean {
  const written = String(path.at(-1)).toLowerCase()
  const group = groupAt(data, path) ?? {}
  return validKeysAt(path.slice(0, -1)).some((key) => !(key in group) && distance(key, written) <= MOST_SLIPS)
}

const HINTS: Record<string, string> = {
  TAG_RESOLVE_FAILED: 'YAML reads this as a tag; put a pattern that starts with ! in quotes',
  MULTIPLE_DOCS: 'a second document starts here; remove the line with ---',
}

function syntaxFault(document: Document, source: string): { offset: number; message: string } | undefined {
  // Warnings count: an unquoted `!pattern` is a tag to YAML, and would be dropped.
  const [error] = [...document.errors, ...document.warnings]
  if (error) return { offset: error.pos[0], message: HINTS[error.code] ?? error.message }
  const anchors = new Set<string>()
  let aliases = 0
  let fault: { offset: number; message: string } | undefined
  visit(document, {
    Value: (_, node) => {
      if (node.anchor) anchors.add(node.anchor)
      if (!isScalar(node) || node.type !== 'PLAIN' || typeof node.value !== 'string') return
      // YAML folds a list item that is out of line, or has no space after its dash, into the text around it.
      const [start = 0, end = 0] = node.range ?? []
      const dash = source.slice(start, end).match(/^-|\n *-/)
      const message = 'write each list item as "- name", with the dashes under one another'
      if (dash) fault ??= { offset: start + (dash.index ?? 0) + dash[0].length - 1, message }
    },
    Alias: (_, { source: name, range }) => {
      const offset = range?.[0] ?? 0
      if (!anchors.has(name))
        fault ??= { offset, message: `YAML reads *${name} as an alias; write "*${name}" in quotes` }
      if (++aliases > ALIAS_LIMIT) fault ??= { offset, message: `the alias count is past the limit of ${ALIAS_LIMIT}` }
    },
  })
  return fault
}

type Issue = v.BaseIssue<unknown>

function offsetOf(document: Document, issue: Issue): number {
  let node: unknown = document.contents
  let offset = 0
  for (const key of keyPathOf(issue)) {
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && `${item.key.value}` === key) : undefined
    node = isSeq(node) ? node.items[Number(key)] : pair?.value
    const marker = pair?.key ?? node
    if (isNode(marker)) offset = marker.range?.[0] ?? offset
  }
  return offset
}

function describe(issue: Issue): string {
  const keys = keyPathOf(issue)
  const name = keyName(keys) || 'the policy'
  if (issue.path?.at(-1)?.origin !== 'key' || !issue.type.endsWith('object')) {
    return `${name} ${issue.message} (found ${issue.input === null ? 'nothing' : truncate(issue.received, 60)})`
  }
  if (issue.expected !== 'never') return `${name} is missing`
  const valid = validKeysAt(keys.slice(0, -1))
  if (valid.length === 0) return `unknown key "${name}"`
  return `unknown key "${name}". Did you mean "${nearest(String(keys.at(-1)), valid)}"? Valid here: ${valid.join(', ')}`
}

/** The parts of valibot's schemas that lead to other schemas. */
interface SchemaNode {
  entries?: Record<string, SchemaNode>
  wrapped?: SchemaNode
  item?: SchemaNode
  value?: SchemaNode
  pipe?: readonly SchemaNode[]
}

function container(schema: SchemaNode | undefined): SchemaNode | undefined {
  if (!schema || schema.entries || schema.item || schema.value) return schema
  return container(schema.wrapped) ?? schema.pipe?.map(container).find(Boolean)
}

function validKeysAt(keys: readonly unknown[]): string[] {
  let schema = container(policySchema as unknown as SchemaNode)
  for (const key of keys) schema = container(schema?.entries?.[String(key)] ?? schema?.item ?? schema?.value)
  return Object.keys(schema?.entries ?? {})
}
