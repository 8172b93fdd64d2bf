import type { Remedy } from '../../rules/rule.js'
import { pathsOf, startOf, type Violation } from '../../rules/rule.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { GitHookCall } from '../hook.js'
import { approveWay, emergencyWays, sameCommand, unusedSandbox } from './commands.js'
import { waysForStaged } from './staged.js'
import { wayBack } from './way-back.js'

// A rebase or `am` is not repeated, and `pull` hides behind the merge that it starts.
const REPEATABLE = new Set([
  'merge',
  'reset',
  'checkout',
  'switch',
  'revert',
  'cherry-pick',
  'branch',
  'update-ref',
  'fetch',
])

/** Git has already changed the files when a ref update is refused, so the first way is the one back. */
export function waysAfterRefusedMove(call: GitHookCall, findings: readonly Violation[], to: string): Remedy[] {
  const { repository, caller } = call
  const command = caller?.command ?? process.env.GIT_REFLOG_ACTION?.split(' ')[0] ?? ''
  const paths = pathsOf(findings)
  const tip = shellQuote(/^[\da-f]{40,}$/.test(to) ? to.slice(0, 12) : to)
  const onto = startOf(findings)?.slice(0, 12)
  const approve = onto ? [approveWay(call, `${tip} --base ${onto}`)] : []
  if (command === 'commit') return waysForStaged(call, findings, approve[0])
  const branch = findings.find((finding) => finding.branch)?.branch
  const back = wayBack(repository, { command, args: caller?.args ?? [], tip, branch, changedPath: paths[0] ?? '' })
  const sandbox = unusedSandbox(call, paths)
  const typed =
    REPEATABLE.has(command) && !process.env.GIT_REFLOG_ACTION?.startsWith('pull')
      ? sameCommand(caller, command)
      : undefined
  return [
    ...(back ? [['First, go back', back] satisfies Remedy] : []),
    ...(sandbox ? [['Keep the change', `git branch ${sandbox} ${tip}`] satisfies Remedy] : []),
    ...approve,
    ...emergencyWays(findings, typed, back),
  ]
}
