import * as v from 'valibot'
import type { Change } from '../../git/changes.js'
import { gitUser } from '../../git/config.js'
import type { Repository } from '../../git/repository.js'
import { APPROVALS_FILE, changesSchema } from '../../policy/approved-versions.js'
import { appendRecord, openStore, readRecords } from '../../state/store.js'
import { redact } from '../../text/redact.js'

const approvalSchema = v.object({
  at: v.string(),
  by: v.string(),
  via: v.string(),
  reason: v.string(),
  /** The commit that the changes were to go onto. Once they have landed after it, the approval is spent. */
  onto: v.nullable(v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/))),
  changes: changesSchema,
})

export type Approval = v.InferOutput<typeof approvalSchema>

export interface ApprovalRequest {
  via: 'approve' | 'install' | 'override' | 'promote' | 'queue'
  reason: string
  onto: string | null
  changes: readonly Change[]
}

export function recordApproval(repository: Repository, { via, reason, onto, changes }: ApprovalRequest): void {
  const approval: Approval = {
    at: new Date().toISOString(),
    by: gitUser(repository),
    via,
    reason: redact(reason),
    onto,
    changes: changes.map(({ path, from, to }) => ({ path, from, to })),
  }
  appendRecord(openStore(repository), APPROVALS_FILE, approval)
}

export function readApprovals(repository: Repository): Approval[] {
  return readRecords(openStore(repository), APPROVALS_FILE, approvalSchema)
}
