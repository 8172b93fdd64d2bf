import { mergeBases } from '../../git/history.js'
import { branchOf, isAncestor, resolveCommit } from '../../git/refs.js'
import { tryGit } from '../../git/run.js'
import { pathsOf, type Remedy, startOf, type Violation } from '../../rules/rule.js'
import { trustFor } from '../../rules/trust/trust.js'
import type { GitHookCall } from '../hook.js'
import { abbreviated, approvalLeads, approveRemedies, emergencyRemedies, remedy, unusedSandbox } from './commands.js'
import { remediesForCommit } from './commit.js'
import { exitsOf } from './half-done.js'
import { type RefusedCommand, refusedCommand } from './refused-command.js'

export interface RefusedMove {
  violations: Violation[]
  ref: string
  to: string
  /** The edits that a merge has put aside. */
  autostash: string | undefined
}

/** Git has already changed the files when a ref update is refused. The user either finishes that, or goes back. */
export function remediesForMove(call: GitHookCall, { violations, ref, to, autostash }: RefusedMove): Remedy[] {
  const refused = refusedCommand(call)
  const command = commandOf(call, refused)
  const subject = `${abbreviated(to)} --base ${abbreviated(baseOf(call, violations, ref, to))}`
  if (command === 'commit') return remediesForCommit(call, violations, subject)

  const { repository, typed, again } = refused
  const args = typed?.args ?? []
  // A repeat cannot bring back what the user did while the command was stopped, such as resolving a conflict.
  const isResumed = typed
    ? args.some((arg) => /^--(cont|sk|resolved)/.test(arg) || (command === 'am' && arg === '-r'))
    : command === 'rebase'
  const changedPath = pathsOf(violations)[0] ?? ''
  const exits = exitsOf(repository, { command, args, isResumed, ref, to, changedPath, autostash })
  const finish = exits.finish ?? again
  const sandbox = unusedSandbox(call, violations)
  const keep = sandbox ? [`branch ${sandbox} ${abbreviated(to)}`] : []
  const mustKeep = isResumed && exits.back.length > 0
  const back = mustKeep ? (sandbox ? [...keep, ...exits.back] : []) : exits.back

  const own = violations.flatMap(({ remedies }) => remedies?.({ ...refused, staged: false }) ?? [])
  const approve = approveRemedies(refused, violations, { subject, finish })
  const others = [
    ...remedy('First, go back', refused, back),
    ...remedy('See what is left', refused, typed || back.length > 0 ? [] : ['status']),
    ...own,
    ...remedy('Keep the change', refused, mustKeep ? [] : keep),
  ]
  const repeat = isResumed ? finish : again
  const afterBack = back.length > 0 && !isResumed
  const emergency = emergencyRemedies(violations, refused.git, repeat, afterBack ? 'Then, in an emergency' : undefined)
  const first = [...(approvalLeads(violations) ? approve : []), ...(isResumed ? emergency : [])]
  return [
    ...first,
    ...(first.length > 0 && back.length > 0 ? [['Otherwise', ''] satisfies Remedy] : []),
    ...[...others, ...approve, ...emergency].filter((line) => !first.includes(line)),
  ]
}

/** The git command whose work is half done. */
function commandOf({ repository, caller }: GitHookCall, { typed }: RefusedCommand): string {
  if (typed?.command === 'cherry-pick' || typed?.command === 'revert') return typed.command
  const command = caller?.command ?? process.env.GIT_REFLOG_ACTION?.split(' ')[0] ?? ''
  if (command !== 'pull') return command
  return tryGit(repository, ['symbolic-ref', '-q', 'HEAD']) ? 'merge' : 'rebase'
}

/** What the new tip builds on. After a rebase that is not the old tip, and the hook compares with the new base. */
function baseOf({ repository, inForce }: GitHookCall, violations: Violation[], ref: string, to: string): string {
  const from = startOf(violations)
  const tip = resolveCommit(repository, to)
  if (!from || !tip || isAncestor(repository, from, tip)) return from ?? to
  const bases = mergeBases(repository, tip, [from, ...trustFor(repository, inForce, branchOf(ref)).tips])
  return bases.find((base) => base !== tip) ?? from
}
