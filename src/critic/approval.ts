import type { Change } from '../git/changes.js'
import { ignoresCase } from '../git/config.js'
import { commitsBeyond } from '../git/history.js'
import { lossesBetween } from '../git/losses.js'
import { resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { committedTargetMatcher } from '../policy/linked-targets.js'
import type { Policy } from '../policy/schema.js'
import { keyOf } from '../rules/approvals/live.js'
import { recordApproval } from '../rules/approvals/local.js'
import type { Subject } from './subject.js'

type Reviewed = Pick<Subject, 'onto' | 'tip' | 'changes'>

/** Lets exactly the reviewed content through the git hooks. */
export function approveReviewed(
  repository: Repository,
  policy: Policy,
  reviewed: Reviewed,
  record: { via: 'promote' | 'queue'; reason: string },
): void {
  const changes = [...reviewed.changes, ...lossesOnTheWay(repository, policy, reviewed)]
  const distinct = new Map(changes.map((change) => [keyOf(change), change]))
  recordApproval(repository, { ...record, onto: reviewed.onto, changes: [...distinct.values()] })
}

/** The hooks count deletions commit by commit, and a file may have been edited before it was deleted. */
function lossesOnTheWay(repository: Repository, policy: Policy, { onto, tip, changes }: Reviewed): Change[] {
  if (!onto || !tip || !resolveCommit(repository, tip)) return []
  const isForbidden = committedTargetMatcher(repository, policy, ignoresCase(repository), [onto, tip])
  const deleted = new Set(changes.filter(({ to }) => to === null).map(({ path }) => path))
  return (
    commitsBeyond(repository, tip, [onto])
      .flatMap(({ id, parents: [parent, other] }) => (parent && !other ? lossesBetween(repository, parent, id) : []))
      // No forbidden path is ever approved to hold content that was not reviewed.
      .filter(({ path, to }) => !isForbidden(path) || (to === null && deleted.has(path)))
  )
}
