import { configFlag } from '../git/config.js'
import { mergeBases } from '../git/history.js'
import { emptyCommit, presentCommits } from '../git/objects.js'
import { branchOf, isZeroId, listRefs } from '../git/refs.js'
import { git, splitLines, tryGit } from '../git/run.js'
import { isProtectedBranch } from '../policy/branches.js'
import { destinationOf } from '../rules/force-push/destination.js'
import { judgePush, judgeUpdate } from '../rules/judge.js'
import type { Violation } from '../rules/rule.js'
import { trustFor } from '../rules/trust/trust.js'
import type { Push } from '../rules/update.js'
import { effectOfPush, localUpdate } from '../rules/update.js'
import { safeguardContext } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { wasGiven } from './calling-git.js'
import type { GitHookCall } from './hook.js'
import { type HookOutcome, overrideIsSet } from './hook.js'
import { type RefusedPush, remediesForPush } from './remedies/push.js'

export async function prePush(call: GitHookCall): Promise<HookOutcome> {
  const { repository, inForce } = call
  const refused: RefusedPush[] = []
  const forced: Push[] = []
  for (const update of pushedRefs(call)) {
    const ofRef = judgePush(update, inForce.policy)
    if (ofRef.length === 0 && isForced(call, update)) forced.push(update)
    // What the content rules say of a push that cannot happen would only be noise.
    const violations = [...ofRef, ...(ofRef.length > 0 && !overrideIsSet() ? [] : await judgeContent(call, update))]
    if (violations.length > 0) refused.push({ update, violations })
  }
  for (const { ref, remote, from, to } of refused.length === 0 || overrideIsSet() ? forced : []) {
    // Safeguard 05-forced-branch: allowed, and nothing else records which commit the remote lost.
    safeguardTriggered('05-forced-branch', `${ref} on ${remote.name}: ${from} -> ${to}`, safeguardContext(repository))
  }
  return { violations: refused.flatMap(({ violations }) => violations), remedies: () => remediesForPush(call, refused) }
}

/** `branch -C` and `-M` reach no hook, so content is judged again on its way out: a protected branch's by every rule. */
async function judgeContent(
  { repository, inForce }: GitHookCall,
  { ref, from, to, effect }: Push,
): Promise<Violation[]> {
  const branch = branchOf(ref)
  if (!to || branch === undefined) return []
  const exempt = !isProtectedBranch(inForce.policy, branch)
  const remoteTip = effect === 'unseen' ? undefined : from
  const push = remoteTip || (exempt && inForce.defaultBranch.upstream) ? 'updates' : 'creates'
  const trust = trustFor(repository, inForce, branch, { push })
  const start = remoteTip ?? mergeBases(repository, to, trust.tips)[0] ?? (exempt && emptyCommit(repository))
  return start ? judgeUpdate(localUpdate(repository, inForce, { branch, from: start, to, trust, exempt })) : []
}

// Git itself rejects an unforced push over a tip that we lack, and an unforced move of a tag.
function isForced({ caller }: GitHookCall, { ref, effect }: Push): boolean {
  if (effect === 'rewrite' && !ref.startsWith('refs/tags/')) return true
  const askedForForce = caller?.args.some((arg) => /^(\+|--force|--mirror|-[a-z]*f)/.test(arg)) ?? true
  return askedForForce && (effect === 'rewrite' || effect === 'unseen')
}

/** What a push would do to each of the remote's refs. */
function pushedRefs({ repository, inForce, args, input, caller }: GitHookCall): Push[] {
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
