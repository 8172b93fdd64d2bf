import { mergeBases } from '../git/history.js'
import { branchOf } from '../git/refs.js'
import { isProtectedBranch } from '../policy/branches.js'
import { isProductionRemote } from '../policy/production.js'
import type { Finding } from '../rules/finding.js'
import { forcePush, type RemoteUpdate } from '../rules/force-push/rule.js'
import { trustFor } from '../rules/trust/trust.js'
import { safeguardContext } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { type HookCall, type Outcome, overrideIsSet } from './hook.js'
import { judgeMove } from './judge-update.js'
import { pushedRefs } from './pushed-refs.js'
import { type RefusedPush, waysForPush } from './remedies/push.js'

export async function prePush(call: HookCall): Promise<Outcome> {
  const {
    repository,
    inForce,
    args: [name = '', url],
  } = call
  const remote = { name, isProduction: isProductionRemote(repository, inForce.policy, name, url) }
  const updates = pushedRefs(call)
  const refused: RefusedPush[] = []
  for (const update of updates) {
    const forced = forcePush(inForce.policy, remote, update)
    // What the content rules say of a push that cannot happen would only be noise.
    const content = forced && !overrideIsSet() ? [] : await judgeContent(call, update)
    const findings = [...(forced ? [forced] : []), ...content]
    if (findings.length > 0) refused.push({ update, findings })
  }
  if (refused.length === 0 || overrideIsSet()) {
    for (const update of updates.filter(
      (update) => isForced(call, update) && !forcePush(inForce.policy, remote, update),
    )) {
      // Safeguard 05-forced-branch: allowed, and nothing else records which commit the remote lost.
      safeguardTriggered(
        '05-forced-branch',
        `${update.ref} on ${name}: ${update.from} -> ${update.to}`,
        safeguardContext(repository),
      )
    }
  }
  return { findings: refused.flatMap(({ findings }) => findings), waysForward: () => waysForPush(call, refused) }
}

/** `branch -C` and `-M` reach no hook, so a protected branch's content is judged again on its way out. */
async function judgeContent(
  { repository, inForce }: HookCall,
  { ref, from, to, effect }: RemoteUpdate,
): Promise<Finding[]> {
  const branch = branchOf(ref)
  if (!to || branch === undefined || !isProtectedBranch(inForce.policy, branch)) return []
  const remoteTip = effect === 'unseen' ? undefined : from
  const trust = trustFor(repository, inForce, branch, { push: remoteTip ? 'updates' : 'creates' })
  const start = remoteTip ?? mergeBases(repository, to, trust.tips)[0]
  return start ? judgeMove(repository, inForce, { branch, from: start, to, trust }) : []
}

// Git itself rejects an unforced push over a tip that we lack, and an unforced move of a tag.
function isForced({ caller }: HookCall, { ref, effect }: RemoteUpdate): boolean {
  if (effect === 'rewrite' && !ref.startsWith('refs/tags/')) return true
  const askedForForce = caller?.args.some((arg) => /^(\+|--force|--mirror|-[a-z]*f)/.test(arg)) ?? true
  return askedForForce && (effect === 'rewrite' || effect === 'unseen')
}
