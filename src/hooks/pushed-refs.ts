import { configFlag, readConfig } from '../git/config.js'
import { presentCommits } from '../git/objects.js'
import { isAncestor, isZeroId, listRefs } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { git, splitLines } from '../git/run.js'
import { type Destination, destinationOf } from '../rules/force-push/destination.js'
import type { Push } from '../rules/update.js'
import { wasGiven } from './calling-git.js'
import type { GitHookCall } from './hook.js'

/** What a push would do to each of the remote's refs. */
export function pushedRefs({ repository, inForce, args, input, caller }: GitHookCall): Push[] {
  const [name = '', url = name] = args
  const remote = destinationOf(repository, inForce.policy, name, url)
  const listed = splitLines(input).flatMap((line) => {
    // From the right: the first field is the user's own text, and can hold spaces.
    const [to = '', ref = '', from = ''] = line.split(' ').slice(-3)
    if (from === to) return []
    return [{ remote, ref, from: isZeroId(from) ? undefined : from, to: isZeroId(to) ? undefined : to }]
  })
  const seen = presentCommits(
    repository,
    listed.flatMap(({ from }) => from ?? []),
  )
  const updates = listed.map((update): Push => {
    const { ref, from, to } = update
    if (!from || !to) return { ...update, effect: to ? 'create' : 'delete' }
    if (ref.startsWith('refs/tags/')) return { ...update, effect: 'rewrite' }
    if (!seen.has(from)) return { ...update, effect: 'unseen' }
    return { ...update, effect: isAncestor(repository, from, to) ? 'advance' : 'rewrite' }
  })
  const isMirror =
    wasGiven(caller, '--mirror', '--m') ||
    configFlag(readConfig(repository, '^remote\\..*\\.mirror$'), `remote.${name}.mirror`)
  return isMirror ? [...updates, ...droppedByMirror(repository, remote, url, updates)] : updates
}

// Git does not list what a mirror push deletes.
function droppedByMirror(repository: Repository, remote: Destination, url: string, listed: readonly Push[]): Push[] {
  const kept = new Set([...listRefs(repository, []).map(({ name }) => name), ...listed.map(({ ref }) => ref)])
  return splitLines(git(repository, ['ls-remote', '--refs', '--', url])).flatMap((line): Push[] => {
    const [from, ref = ''] = line.split('\t')
    return kept.has(ref) ? [] : [{ remote, ref, from, to: undefined, effect: 'delete' }]
  })
}
