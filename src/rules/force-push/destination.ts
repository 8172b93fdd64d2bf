import { branchOf } from '../../git/refs.js'
import { canonicalUrl, listRemotes, type Remote } from '../../git/remotes.js'
import type { GitPlace } from '../../git/run.js'
import { isProtectedBranch, matchesAny } from '../../policy/branches.js'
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

/** Whether a push to this remote name or URL reaches production, under whichever name or spelling. */
function isProductionRemote(place: GitPlace, policy: Policy, nameOrUrl: string, url = nameOrUrl): boolean {
  const remotes = listRemotes(place)
  const named = remotes.find((remote) => remote.name === nameOrUrl)
  const urls = named && url === nameOrUrl ? named.urls : [canonicalUrl(url, place.cwd)]
  const sameRepository = remotes.filter((remote) => remote.urls.some((known) => urls.includes(known)))
  return [{ name: nameOrUrl, urls }, ...sameRepository].some((remote) => isListed(remote, policy, place.cwd))
}

function isListed({ name, urls }: Remote, { production_remotes: patterns }: Policy, cwd: string): boolean {
  const urlPatterns = patterns
    .filter((pattern) => /[/:.]|^\*/.test(pattern))
    // `host/owner/*` has no scheme, so it could be a path as well.
    .flatMap((pattern) => [canonicalUrl(pattern, cwd), canonicalUrl(`ssh://${pattern}`, cwd)])
    .map((pattern) => pattern.toLowerCase())
  return matchesAny(name, patterns) || urls.some((url) => matchesAny(url.toLowerCase(), urlPatterns))
}
