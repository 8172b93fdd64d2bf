import { configFlag } from '../git/config.js'
import { presentCommits } from '../git/objects.js'
import { isZeroId, listRefs } from '../git/refs.js'
import { git, splitLines, tryGit } from '../git/run.js'
import { destinationOf } from '../rules/force-push/destination.js'
import type { Push } from '../rules/update.js'
import { effectOfPush } from '../rules/update.js'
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
    if (from && to && ref.startsWith('refs/tags/')) return { ...update, effect: 'rewrite' }
    return { ...update, effect: from && to && !seen.has(from) ? 'unseen' : effectOfPush(repository, update) }
  })
  const isMirror = wasGiven(caller, '--mirror', '--m') || configFlag(repository, `remote.${name}.mirror`)
  // Git does not list what a mirror push deletes.
  const couldBeMirror = !caller && splitLines(input).every((line) => /^(refs\/\S+) \S+ \1 /.test(line))
  if (!isMirror && !couldBeMirror) return updates
  const listing = (isMirror ? git : tryGit)(repository, ['ls-remote', '--refs', '--', url])
  const theirs = new Map(splitLines(listing).map((line) => [line.replace(/.*\t/, ''), line.replace(/\t.*/, '')]))
  const ours = new Map(listRefs(repository, []).map(({ name, id }) => [name, id]))
  const pushed = new Set(updates.map(({ ref }) => ref))
  // Where the command cannot be seen, a mirror push shows by leaving no ref of ours behind, remote-tracking ones included.
  if (!isMirror && [...ours].some(([ref, id]) => !pushed.has(ref) && theirs.get(ref) !== id)) return updates
  const dropped = [...theirs].filter(([ref]) => !ours.has(ref) && !pushed.has(ref))
  return [...updates, ...dropped.map(([ref, from]): Push => ({ remote, ref, from, to: undefined, effect: 'delete' }))]
}
