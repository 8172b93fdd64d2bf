import type { Deletion } from '../../git/losses.js'
import { withContentMerger } from '../../git/three-way.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import { type ContentRule, placeOf, type Violation } from '../rule.js'
import { knownChanges } from '../trust/known-changes.js'
import { stepsExplain } from '../trust/trusted-content.js'
import type { Update } from '../update.js'
import { isMassDeletion, largeDeletions, sizeOf } from './deletions.js'
import { amountOf, culpritsOf, describeLosses, listingOf } from './describe.js'
import helpers from './precheck.sh'

export const rule: ContentRule = {
  id: 'mass-deletion',
  judges: 'content',
  exemptsSandboxes: true,
  overridable: true,
  // Safeguard 03-mass-deletion: shows whether the limits fit the repository.
  logRefusal: (detail, context) => safeguardTriggered('03-mass-deletion', detail, context),
  precheck: ({ mass_deletion: limit }) => ({
    setup: `_max_files=${limit.files}\n_max_lines=${limit.lines}\n${helpers}`,
    diff: '_diff_deletes_little "$@"',
    commits: '_each_deletes_little',
  }),

  judge(update) {
    return largeDeletions(update).flatMap(({ commit, losses: all }) => {
      const losses = unexcused(update, all)
      return isMassDeletion(update.policy, sizeOf(losses)) ? violationOf(update, commit, losses) : []
    })
  },
}

function unexcused(update: Update, losses: Deletion[]): Deletion[] {
  const known = knownChanges(update, losses)
  const explained = withContentMerger(
    update.repository,
    (merge) => new Set(losses.filter(({ path, from, to }) => stepsExplain([from], known.get(path) ?? [], to, merge))),
  )
  // Only a deletion that was large already is excused, or amending could grow one past the limit unseen.
  return isMassDeletion(update.policy, sizeOf([...explained])) ? losses.filter((loss) => !explained.has(loss)) : losses
}

function violationOf({ policy, branch, from }: Update, commit: string, losses: Deletion[]): Violation {
  const culprits = culpritsOf(policy, losses)
  const amount = amountOf(sizeOf(losses))
  const files = describeLosses(culprits)
  return {
    rule,
    commit,
    paths: culprits.map(({ path }) => path),
    approval: { onto: from, changes: losses, listing: () => listingOf(losses) },
    summary: `on ${placeOf(branch)}: ${amount}. ${files.join(' ')}`,
    reasons: [
      `One commit on ${placeOf(branch)} would delete ${amount}. The limits are ${amountOf(policy.mass_deletion)}.`,
      ...files,
    ],
  }
}
