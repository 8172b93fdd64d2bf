import { branchOf, resolveCommit } from '../../git/refs.js'
import { remoteArgument } from '../../rules/force-push/remedies.js'
import { type Remedy, startOf, type Violation } from '../../rules/rule.js'
import type { Push } from '../../rules/update.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { GitHookCall } from '../hook.js'
import { abbreviated, approvalLeads, approveRemedies, emergencyRemedies, remedy, unusedSandbox } from './commands.js'
import { refusedCommand } from './refused-command.js'

export interface RefusedPush {
  update: Push
  violations: Violation[]
}

export function remediesForPush(call: GitHookCall, [first]: readonly RefusedPush[]): Remedy[] {
  if (!first) return []
  const { repository } = call
  const { update, violations } = first
  const refused = refusedCommand(call)
  const again = refused.typed?.command === 'push' ? refused.again : []
  const own = violations.flatMap(({ remedies }) => remedies?.({ ...refused, staged: false }) ?? [])
  const emergency = update.effect === 'unseen' ? [] : emergencyRemedies(violations, refused.git, again)
  const onto = startOf(violations)
  if (!update.to || !onto) return [...own, ...emergency]

  const tip = abbreviated(update.to)
  const branch = branchOf(update.ref)
  // A signed approval is a commit, which needs a branch to go on.
  const isLocalTip = branch !== undefined && resolveCommit(repository, branch) === update.to
  const subject = `${isLocalTip ? shellQuote(branch) : tip} --base ${abbreviated(onto)}`
  const approve = approveRemedies(refused, violations, { subject, finish: again })
  const sandbox = unusedSandbox(call, violations)
  const pushAside = `push ${remoteArgument(repository, update.remote.name)} ${tip}:refs/heads/${sandbox}`
  const review = remedy('Push it for review', refused, sandbox ? [pushAside] : [])
  return [...own, ...(approvalLeads(violations) ? [...approve, ...review] : [...review, ...approve]), ...emergency]
}
