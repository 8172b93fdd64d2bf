import * as v from 'valibot'
import { printable, truncate } from '../text/printable.js'
import { listSome } from '../text/words.js'
import { type Policy, policySchema } from './schema.js'

export type KeyPath = unknown[]

export const keyPathOf = (issue: v.BaseIssue<unknown>): KeyPath => issue.path?.map((step) => step.key) ?? []

export const keyName = (path: KeyPath): string => printable(truncate(path.join('.'), 100))

/** A key that the group does not list, or that is not one of the names that a table takes. */
const isUnknownKey = (issue: v.BaseIssue<unknown>): boolean =>
  issue.path?.at(-1)?.origin === 'key' && (issue.expected === 'never' || issue.type === 'picklist')

/** Reads a policy that a later release may have written. Undefined if it has any fault but unknown keys. */
export function withoutUnknownKeys(data: unknown): { policy: Policy; unknownKeys: KeyPath[] } | undefined {
  const unknownKeys: KeyPath[] = []
  let rest = data
  // valibot names one unknown key of a group at a time.
  for (;;) {
    const result = v.safeParse(policySchema, rest, { abortPipeEarly: true })
    if (result.success) return { policy: result.output, unknownKeys }
    if (!result.issues.every(isUnknownKey)) return undefined
    if (rest === data) rest = structuredClone(data)
    for (const path of result.issues.map(keyPathOf)) {
      const group = groupAt(rest, path)
      if (!group || !Object.hasOwn(group, String(path.at(-1)))) return undefined
      delete group[String(path.at(-1))]
      unknownKeys.push(path)
    }
  }
}

type Group = Record<string, unknown> | undefined

/** The group that holds the last key of the path. */
export function groupAt(data: unknown, path: KeyPath): Group {
  return path.slice(0, -1).reduce<Group>((group, key) => group?.[String(key)] as Group, data as Group)
}

export function unknownKeysWarning(source: string, keys: readonly string[] = []): string[] {
  if (keys.length === 0) return []
  const unknown = `${keys.length === 1 ? 'an unknown key' : 'unknown keys'}, perhaps from a later safety-hooks`
  return [`The policy on ${source} has ${unknown}: ${listSome(keys, 10)}. The other keys hold.`]
}
