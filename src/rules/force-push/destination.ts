import { branchOf } from '../../git/refs.js'
import type { GitPlace } from '../../git/run.js'
import { isProtectedBranch, matchesAny } from '../../policy/branches.js'
import { isProductionRemote } from '../../policy/production.js'
import type { Policy } from '../../policy/schema.js'

export interface Destination {
  /** The remote's name, or the URL as typed. */
  name: string
  isProduction: boolean
}

/** With no repository to ask, only the name counts. */
export function destinationOf(place: GitPlace | undefined, policy: Policy, name: string, url?: string): Destination {
  const isProduction = place
    ? isProductionRemote(place, policy, name, url)
    : matchesAny(name, policy.production_remotes)
  return { name, isProduction }
}

/** Why this ref, by its full name, may be neither rewritten nor deleted there. Undefined where it may. */
export function protectionOf(
  policy: Policy,
  remote: Destination,
  ref: string,
): 'a protected branch' | 'a production remote' | undefined {
  const branch = branchOf(ref)
  if (branch !== undefined && isProtectedBranch(policy, branch)) return 'a protected branch'
  return remote.isProduction ? 'a production remote' : undefined
}
