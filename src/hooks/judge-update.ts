import { type Change, objectIdOf } from '../git/changes.js'
import { ignoresCase } from '../git/config.js'
import { findBlobs } from '../git/objects.js'
import type { Repository } from '../git/repository.js'
import type { GitPlace } from '../git/run.js'
import { withContentMerger } from '../git/three-way.js'
import { parsePolicyBlob } from '../policy/committed.js'
import { forbiddenTargetMatcher } from '../policy/forbidden-targets.js'
import type { PolicyInForce } from '../policy/in-force.js'
import { POLICY_PATH } from '../policy/schema.js'
import type { Finding, InvalidPolicy, MassDeletion } from '../rules/finding.js'
import { untrustedChanges } from '../rules/forbidden-target/rule.js'
import { gatherTargets } from '../rules/forbidden-target/targets.js'
import { largeDeletions } from '../rules/mass-deletion/deletions.js'
import { isMassDeletion, sizeOf } from '../rules/mass-deletion/size.js'
import { knownChanges } from '../rules/trust/known-changes.js'
import { stepsExplain } from '../rules/trust/trusted-content.js'
import { MERGE_LIMIT, type Update } from '../rules/update.js'
import { type Approval, readApprovals } from '../state/approvals.js'

export type Move = Pick<Update, 'branch' | 'from' | 'to' | 'trust'>

/** The content rules, as all three hooks apply them to a branch that is not a sandbox. */
export function judgeMove(repository: Repository, inForce: PolicyInForce, move: Move): Promise<Finding[]> {
  const { policy, committed, blobs } = inForce
  let approvals: Approval[] | undefined
  const update: Update = {
    ...move,
    repository,
    policy,
    isForbidden: forbiddenTargetMatcher(policy, ignoresCase(repository)),
    approvals: () => (approvals ??= readApprovals(repository)),
  }
  return judgeUpdate(update, (blob) => !committed || blob === blobs.chosen)
}

/** `mayBeFirstPolicy` says whether the repository has had no policy but that one. */
export async function judgeUpdate(update: Update, mayBeFirstPolicy: (blob: string) => boolean): Promise<Finding[]> {
  const { repository, branch, from: onto } = update
  let targets = gatherTargets(update)
  const policyChange = targets.find(({ change }) => change.path === POLICY_PATH)?.change
  const invalid = await invalidPolicy(repository, policyChange?.to)
  if (policyChange?.to && mayBeFirstPolicy(objectIdOf(policyChange.to))) {
    const hadNone = !policyChange.from || (await invalidPolicy(repository, policyChange.from))
    if (hadNone) targets = targets.filter(({ change }) => change !== policyChange)
  }
  const changes = withContentMerger(repository, MERGE_LIMIT, (merge) => untrustedChanges(targets, merge))
  const forbidden: Finding[] = changes.length > 0 ? [{ rule: 'forbidden-target', branch, onto, changes }] : []
  return [...(invalid ? [invalid] : []), ...forbidden, ...massDeletions(update)]
}

function massDeletions(update: Update): MassDeletion[] {
  const { repository, policy, branch, from, to, trust } = update
  return largeDeletions(repository, policy, from, to, trust.tips).flatMap(({ commit, losses: all }) => {
    const known = knownChanges(
      update,
      all.map(({ path }) => path),
    )
    const explained = withContentMerger(
      repository,
      MERGE_LIMIT,
      (merge) => new Set(all.filter(({ path, from, to }) => stepsExplain([from], known.get(path) ?? [], to, merge))),
    )
    // Only a deletion that was large already is excused, or amending could grow one past the limit unseen.
    const losses = isMassDeletion(policy, sizeOf([...explained])) ? all.filter((loss) => !explained.has(loss)) : all
    const size = sizeOf(losses)
    return isMassDeletion(policy, size) ? [{ rule: 'mass-deletion', branch, onto: from, commit, losses, ...size }] : []
  })
}

export async function invalidPolicy(
  place: GitPlace,
  content: Change['to'] | undefined,
): Promise<InvalidPolicy | undefined> {
  const [blob] = content ? findBlobs(place, [objectIdOf(content)]) : []
  const parsed = blob && (await parsePolicyBlob(place, blob))
  return parsed && 'problems' in parsed ? { rule: 'invalid-policy', problems: parsed.problems } : undefined
}
