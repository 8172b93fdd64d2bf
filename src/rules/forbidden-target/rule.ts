import { type Change, diffTrees, objectIdOf } from '../../git/changes.js'
import { automaticMerge, withContentMerger } from '../../git/three-way.js'
import { forbiddenTargetMatcher, type PathMatcher } from '../../policy/forbidden-targets.js'
import { committedTargetMatcher } from '../../policy/linked-targets.js'
import { POLICY_PATH } from '../../policy/schema.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import { listSome } from '../../text/words.js'
import { problemsIn } from '../invalid-policy/rule.js'
import { type ContentRule, placeOf, type Violation } from '../rule.js'
import { stepsExplain } from '../trust/trusted-content.js'
import type { Update } from '../update.js'
import { precheck } from './precheck.js'
import { gatherTargets } from './targets.js'

const PATHS_SHOWN = 10
const PATHS_LOGGED_SINGLY = 1_000

export const rule: ContentRule = {
  id: 'forbidden-target',
  judges: 'content',
  exemptsSandboxes: true,
  overridable: true,
  // Safeguard 01-forbidden-target: a refused change leaves no commit behind.
  logRefusal: (detail, context) => safeguardTriggered('01-forbidden-target', detail, context),
  precheck,

  async judge(update) {
    const { repository, policy, ignoreCase, from, to, mergesInto = from } = update
    const isForbidden = committedTargetMatcher(repository, policy, ignoreCase, [from, to, mergesInto])
    return [
      ...violationOf(update, from, await untrustedChanges(update, isForbidden)),
      ...changedOnlyByMerging(update, isForbidden),
    ]
  },
}

/** Judges content, not commits, so that amend, rebase, merge and cherry-pick all get the same answer. */
async function untrustedChanges(update: Update, isForbidden: PathMatcher): Promise<Change[]> {
  let targets = gatherTargets(update, isForbidden)
  const policy = targets.find(({ change }) => change.path === POLICY_PATH)?.change
  if (policy?.to && update.mayBeFirstPolicy(objectIdOf(policy.to))) {
    const hadNone = !policy.from || (await problemsIn(update.repository, objectIdOf(policy.from)))
    if (hadNone) targets = targets.filter(({ change }) => change !== policy)
  }
  return withContentMerger(update.repository, (merge) =>
    targets
      .filter(({ change, bases, steps }) => !stepsExplain([change.from, ...bases], steps, change.to, merge))
      .map(({ change }) => change),
  )
}

/** A merge can change a target that the branch's own diff leaves alone: through a rename, or a second merge base. */
function changedOnlyByMerging(update: Update, isForbidden: PathMatcher): Violation[] {
  const { repository, from, to, mergesInto: base = from } = update
  const merged = from !== base && automaticMerge(repository, base, to)
  if (!merged) return []
  const judged = new Set(diffTrees(repository, from, to, isForbidden).map(({ path }) => path))
  const changes = diffTrees(repository, base, merged, (path) => isForbidden(path) && !judged.has(path))
  return violationOf(update, base, changes)
}

function violationOf({ branch, policy, ignoreCase, mergesInto }: Update, onto: string, changes: Change[]): Violation[] {
  if (changes.length === 0) return []
  const paths = changes.map(({ path }) => path)
  const isListed = forbiddenTargetMatcher(policy, ignoreCase)
  const linked = paths.filter((path) => !isListed(path) && !isListed(`${path}/`))
  const summaryOf = (some: string[]): string => `on ${placeOf(branch)}: ${listSome(some, PATHS_SHOWN)}`
  const groups = [...paths.slice(0, PATHS_LOGGED_SINGLY).map((path) => [path]), paths.slice(PATHS_LOGGED_SINGLY)]
  return [
    {
      rule,
      paths,
      approval: { onto, changes },
      summary: summaryOf(paths),
      itemized: groups.filter((group) => group.length > 0).map(summaryOf),
      reasons: [
        policy.approvers.length > 0 && mergesInto
          ? `${listSome(paths, PATHS_SHOWN)} may be merged only with an approver's signature.`
          : `${listSome(paths, PATHS_SHOWN)} may change only on a sandbox branch, and this is ${placeOf(branch)}.`,
        ...(linked.length > 0 ? [`A link makes ${listSome(linked)} part of a forbidden path.`] : []),
      ],
    },
  ]
}
