import { mergeBases } from '../git/history.js'
import { emptyCommit } from '../git/objects.js'
import { branchOf } from '../git/refs.js'
import { isProtectedBranch } from '../policy/branches.js'
import { judgePush, judgeUpdate } from '../rules/judge.js'
import type { Violation } from '../rules/rule.js'
import { trustFor } from '../rules/trust/trust.js'
import { localUpdate, type Push } from '../rules/update.js'
import { safeguardContext } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { type GitHookCall, type HookOutcome, overrideIsSet } from './hook.js'
import { pushedRefs } from './pushed-refs.js'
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
