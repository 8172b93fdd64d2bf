import { policyNamed } from '../../policy/committed.js'
import { isApprovalFile, POLICY_PATH } from '../../policy/paths.js'
import { listSome } from '../../text/words.js'
import type { Violation } from '../rule.js'
import type { Update } from '../update.js'
import { type ApprovalFile, approvalFilesOf } from './signed.js'
import { approverWith } from './ssh.js'

const FILES_EXPLAINED = 3

/** Adds to a violation why the signed approvals that were meant for it do not pass it. */
export async function withUncountedApprovals(update: Update, violation: Violation): Promise<Violation> {
  const changes = violation.approval?.changes
  if (!changes || (update.policy.approvers.length === 0 && !violation.paths.some(isApprovalFile))) return violation
  const refused = new Map(changes.map(({ path, to }) => [path, to]))
  const isMeant = ({ isNew, approval }: ApprovalFile): boolean =>
    approval?.changes.some(({ path, to }) => (isNew ? refused.has(path) : refused.get(path) === to)) ?? isNew
  const meant = approvalFilesOf(update).filter(isMeant).slice(-FILES_EXPLAINED)
  const notes = await Promise.all(meant.map((file) => explain(update, file, refused)))
  return { ...violation, reasons: [...violation.reasons, ...notes] }
}

async function explain(update: Update, file: ApprovalFile, refused: ReadonlyMap<string, unknown>): Promise<string> {
  const standing = file.standing()
  if ('approver' in standing) {
    const paths = file.approval?.changes.map(({ path }) => path).filter((path) => refused.has(path)) ?? []
    return `The approval ${file.path} was signed for other content of ${listSome(paths)}.`
  }
  const problem =
    standing.unlisted && (await isListedByChange(update, standing.unlisted))
      ? 'its key is listed only by this same change. Approvers come from the policy in force.'
      : standing.problem
  return `The approval ${file.path} does not count: ${problem}`
}

async function isListedByChange({ repository, to }: Update, fingerprint: string): Promise<boolean> {
  const parsed = await policyNamed(repository, `${to}:${POLICY_PATH}`)
  return Boolean(parsed && 'policy' in parsed && approverWith(parsed.policy, fingerprint))
}
