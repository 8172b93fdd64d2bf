import type { Change, Content } from '../../git/changes.js'
import type { MergeContents } from '../../git/three-way.js'
import { stepsExplain } from '../trust/trusted-content.js'

/** What is known about one forbidden path that a branch would change. */
export interface TargetFacts {
  change: Change
  /** What it holds in the trusted commits that the new tip builds on. */
  bases: Content[]
  /** Changes to it that are approved, reviewed upstream, or already on the branch. Newest first. */
  steps: Change[]
}

/** Judges content, not commits, so that amend, rebase, merge and cherry-pick all get the same answer. */
export function untrustedChanges(targets: readonly TargetFacts[], merge: MergeContents): Change[] {
  return targets
    .filter(({ change, bases, steps }) => !stepsExplain([change.from, ...bases], steps, change.to, merge))
    .map(({ change }) => change)
}
