import { draftCommit } from '../git/objects.js'
import { resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import type { PolicyInForce } from '../policy/in-force.js'
import type { Policy } from '../policy/schema.js'
import { withUncountedApprovals } from './approvals/explain.js'
import { RULES } from './list.js'
import type { Violation } from './rule.js'
import { localUpdate, type Push, type Update } from './update.js'

export function judgePush(push: Push, policy: Policy): Violation[] {
  return RULES.flatMap((rule) => (rule.judges === 'push' ? rule.judge(push, policy) : []))
}

export async function judgeUpdate(update: Update): Promise<Violation[]> {
  const violations: Violation[] = []
  for (const rule of RULES) {
    if (rule.judges === 'content' && !(update.exempt && rule.exemptsSandboxes))
      violations.push(...(await rule.judge(update)))
  }
  return Promise.all(violations.map((violation) => withUncountedApprovals(update, violation)))
}

/** All that could be refused from `base` to `tip`, with nothing trusted: as it stands, and squashed into one commit. */
export async function violationsToApprove(
  repository: Repository,
  inForce: PolicyInForce,
  { base, tip }: { base: string; tip: string },
): Promise<Violation[]> {
  if (base === tip) return []
  const trust = { tips: [], replayable: [], currentTips: [], hasUpstream: false }
  const update = localUpdate(repository, inForce, { branch: undefined, from: base, to: tip, trust })
  const judge = (to: string): Promise<Violation[]> =>
    judgeUpdate({ ...update, to, approvals: () => [], signedIn: () => [], mayBeFirstPolicy: () => false })
  if (resolveCommit(repository, `${tip}^`) === base && !resolveCommit(repository, `${tip}^2`)) return judge(tip)
  return [...(await judge(tip)), ...(await judge(draftCommit(repository, `${tip}^{tree}`, [base])))]
}
