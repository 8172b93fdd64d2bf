import { statSync } from 'node:fs'
import * as v from 'valibot'
import { attempt } from '../errors.js'
import type { Repository } from '../git/repository.js'
import { hasRuntime, programFile } from '../state/installation.js'
import { openStore, readDocument, stateFolderOf, writeDocument } from '../state/store.js'
import { checksum } from '../text/checksum.js'
import type { Policy } from './schema.js'

const FILE = 'policy-shortcut.json'

// The policy was validated by this very program and is sealed, which spares each call the loading of its schema.
const shortcutSchema = v.object({
  watched: v.array(v.string()),
  stamp: v.string(),
  policyJson: v.string(),
  seal: v.string(),
})

/** A hook asks more than once. */
let last: { folder: string; watched: string[]; stamp: string; policy: Policy } | undefined

let isSettled = false

/** For a hook, which is over at once: the policy that it first reads is not checked again. */
export function keepFirstPolicy(): void {
  isSettled = true
}

/** Git and our store replace or extend a file to change it, so its inode or its size changes too. */
function stampOf(repository: Repository, names: readonly string[]): string {
  const stamps = [programFile(), ...names.map((name) => `${repository.commonDir}/${name}`)].map((file) => {
    const stats = attempt(() => statSync(file, { throwIfNoEntry: false }))
    return stats && [stats.ino, stats.size, stats.ctimeMs]
  })
  return JSON.stringify(stamps)
}

/**
 * The policy for any folder: the defaults outside a repository.
 * An agent asks before every tool, so no git starts while nothing that decides the policy has changed.
 */
export async function policyFor(repository: Repository | undefined): Promise<Policy> {
  if (!repository) return (await import('./schema.js')).defaultPolicy()
  if (isSettled && last?.folder === stateFolderOf(repository)) return last.policy
  const store = hasRuntime(repository) ? openStore(repository) : undefined
  if (store && last?.folder === store.folder && last.stamp === stampOf(repository, last.watched)) return last.policy
  const known = store && readDocument(store, FILE, shortcutSchema)
  // Taken before loading, so that a change made meanwhile is seen next time.
  const stamp = stampOf(repository, known?.watched ?? [])
  if (store && known?.stamp === stamp && known.seal === checksum(known.policyJson)) {
    last = { folder: store.folder, watched: known.watched, stamp, policy: JSON.parse(known.policyJson) as Policy }
    return last.policy
  }

  const { loadPolicy, filesBehind } = await import('./in-force.js')
  const inForce = await loadPolicy(repository)
  const watched = filesBehind(inForce)
  const policyJson = JSON.stringify(inForce.policy)
  const shortcut = { watched, stamp: watched.join() === known?.watched.join() ? stamp : '', policyJson }
  // A read-only or full disk changes no decision.
  if (store) attempt(() => writeDocument(store, FILE, { ...shortcut, seal: checksum(policyJson) }))
  return inForce.policy
}
