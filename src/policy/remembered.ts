import * as v from 'valibot'
import type { Repository } from '../git/repository.js'
import { openStore, readDocument, writeDocument } from '../state/store.js'
import type { ReadPolicy } from './parse.js'
import { keyName, withoutUnknownKeys } from './unknown-keys.js'

const FILE = 'policy.json'
const rememberedSchema = v.object({ blob: v.string(), committed: v.boolean(), data: v.unknown() })

/** The last valid policy: the copy taken at install until one is committed. It also saves parsing YAML again. */
export type RememberedPolicy = v.InferOutput<typeof rememberedSchema>

export function recallPolicy(repository: Repository): (RememberedPolicy & ReadPolicy) | undefined {
  const remembered = readDocument(openStore(repository), FILE, rememberedSchema)
  const known = remembered && withoutUnknownKeys(remembered.data)
  return known && { ...remembered, policy: known.policy, unknownKeys: known.unknownKeys.map(keyName) }
}

export function rememberPolicy(repository: Repository, remembered: RememberedPolicy): void {
  writeDocument(openStore(repository), FILE, remembered)
}
