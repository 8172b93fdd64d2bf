import type { Repository } from '../git/repository.js'
import type { PathMatcher } from '../policy/forbidden-targets.js'
import type { Policy } from '../policy/schema.js'
import type { Approval } from '../state/approvals.js'
import type { Trust } from './trust/trust.js'

/** A branch that would go from one commit to another, with all that the content rules need to judge it. */
export interface Update {
  repository: Repository
  policy: Policy
  isForbidden: PathMatcher
  branch: string | undefined
  from: string
  to: string
  trust: Trust
  /** Read only once a change needs one. */
  approvals(): Approval[]
}

// Each costs a process. Real cases need a few; the limit keeps a refusal quick.
export const MERGE_LIMIT = 200
