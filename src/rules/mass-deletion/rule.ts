import type { Loss } from '../../git/losses.js'
import { withContentMerger } from '../../git/three-way.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import { listSome, plural } from '../../text/words.js'
import { type ContentRule, placeOf, type Violation } from '../rule.js'
import { knownChanges } from '../trust/known-changes.js'
import { stepsExplain } from '../trust/trusted-content.js'
import { MERGE_LIMIT, type Update } from '../update.js'
import { largeDeletions } from './deletions.js'
import helpers from './precheck.sh'
import { type DeletionSize, isMassDeletion, sizeOf } from './size.js'

const DELETIONS_LISTED = 200

export const massDeletion: ContentRule = {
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
    const { repository, policy, from, to, trust } = update
    return largeDeletions(repository, policy, from, to, trust.tips).flatMap(({ commit, losses: all }) => {
      const losses = unexcused(update, all)
      return isMassDeletion(policy, sizeOf(losses)) ? violationOf(update, commit, losses) : []
    })
  },
}

function unexcused(update: Update, losses: Loss[]): Loss[] {
  const known = knownChanges(
    update,
    losses.map(({ path }) => path),
  )
  const explained = withContentMerger(
    update.repository,
    MERGE_LIMIT,
    (merge) => new Set(losses.filter(({ path, from, to }) => stepsExplain([from], known.get(path) ?? [], to, merge))),
  )
  // Only a deletion that was large already is excused, or amending could grow one past the limit unseen.
  return isMassDeletion(update.policy, sizeOf([...explained])) ? losses.filter((loss) => !explained.has(loss)) : losses
}

const amountOf = ({ files, lines }: DeletionSize): string => `${plural(files, 'file')} and ${plural(lines, 'line')}`

function violationOf({ policy, branch, from }: Update, commit: string, losses: Loss[]): Violation {
  const paths = losses.map(({ path }) => path)
  const what = `${amountOf(sizeOf(losses))}: ${listSome(paths)}`
  return {
    rule: massDeletion,
    branch,
    commit,
    paths,
    approval: { onto: from, changes: losses, listing: () => listingOf(losses) },
    summary: `on ${placeOf(branch)}: ${what}`,
    reasons: [
      `One commit on ${placeOf(branch)} would delete ${what}.`,
      `The limits are ${amountOf(policy.mass_deletion)}.`,
    ],
    remedies: () => [],
  }
}

function listingOf(losses: readonly Loss[]): string[] {
  const largest = losses.toSorted((one, other) => other.lines - one.lines).slice(0, DELETIONS_LISTED)
  return [
    `Deletes ${amountOf(sizeOf(losses))}:`,
    ...largest.map(({ path, to, lines }) => `  ${to ? 'shortened' : 'deleted  '} ${path} (${plural(lines, 'line')})`),
    ...(losses.length > DELETIONS_LISTED ? [`  and ${losses.length - DELETIONS_LISTED} smaller ones`] : []),
  ]
}
