import { branchOf, currentBranch, resolveCommit } from '../../git/refs.js'
import { listRemotes } from '../../git/remotes.js'
import type { Repository } from '../../git/repository.js'
import { type Finding, pathsOf, startOf } from '../../rules/finding.js'
import type { RemoteUpdate } from '../../rules/force-push/rule.js'
import { redact } from '../../text/redact.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { HookCall, Way } from '../hook.js'
import { approveWay, emergencyWays, sameCommand, unusedSandbox } from './commands.js'

export interface RefusedPush {
  update: RemoteUpdate
  findings: Finding[]
}

export function waysForPush(call: HookCall, refused: readonly RefusedPush[]): Way[] {
  const [first] = refused
  if (!first) return []
  const {
    repository,
    args: [name = ''],
    caller,
  } = call
  const { update, findings } = first
  // A URL can carry a token, which is never shown.
  const remote = redact(name) === name ? shellQuote(name) : (listRemotes(repository)[0]?.name ?? 'origin')
  const branch = branchOf(update.ref)
  const tip = update.to?.slice(0, 12)
  const emergency = emergencyWays(findings, sameCommand(caller, 'push'))
  const pushAside = (to: string | undefined): Way[] =>
    tip && to ? [['Push it for review', `git push ${remote} ${tip}:refs/heads/${to}`]] : []

  if (findings[0]?.rule !== 'force-push') {
    const onto = startOf(findings)?.slice(0, 12)
    const approve = onto ? [approveWay(call, `${tip} --base ${onto}`)] : []
    return [...pushAside(unusedSandbox(call, pathsOf(findings))), ...approve, ...emergency]
  }
  if (update.effect === 'delete' || branch === undefined)
    return [['See what it holds', `git ls-remote ${remote}`], ...emergency]
  const pull: Way = ['Take theirs first', pullCommand(repository, remote, branch, update.to)]
  return update.effect === 'unseen' ? [pull] : [pull, ...pushAside(`rewrite-${tip}`), ...emergency]
}

// A pull changes the branch that is checked out, which need not be the one being pushed.
function pullCommand(repository: Repository, remote: string, branch: string, pushed: string | undefined): string {
  const from = `${remote} ${shellQuote(branch)}`
  const isPushed = (name: string | undefined): boolean =>
    name !== undefined && resolveCommit(repository, `refs/heads/${name}`) === pushed
  const here = currentBranch(repository)
  if (here !== branch && isPushed(branch))
    return `git switch ${shellQuote(branch)} && git pull --rebase --autostash ${from}`
  return isPushed(here) ? `git pull --rebase --autostash ${from}` : `git fetch ${from}`
}
