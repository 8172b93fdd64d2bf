import { branchOf } from '../../git/refs.js'
import { isProtectedBranch } from '../../policy/branches.js'
import type { Policy } from '../../policy/schema.js'
import type { ForcePush } from '../finding.js'

export interface RemoteUpdate {
  ref: string
  /** What the remote has, and what it would get. Undefined where the ref does not exist. */
  from: string | undefined
  to: string | undefined
  effect: 'create' | 'advance' | ForcePush['effect']
}

export interface Destination {
  name: string
  isProduction: boolean
}

export function forcePush(policy: Policy, remote: Destination, { ref, effect }: RemoteUpdate): ForcePush | undefined {
  if (effect === 'create' || effect === 'advance') return undefined
  const branch = branchOf(ref)
  const isProtected = branch !== undefined && isProtectedBranch(policy, branch)
  if (!isProtected && !remote.isProduction) return undefined
  const guardedAs = isProtected ? 'a protected branch' : 'a production remote'
  return { rule: 'force-push', remote: remote.name, ref, effect, guardedAs }
}
