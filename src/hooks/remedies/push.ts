import { remoteArgument } from '../../rules/force-push/remedies.js'
import type { Remedy } from '../../rules/rule.js'
import { pathsOf, startOf, type Violation } from '../../rules/rule.js'
import type { Push } from '../../rules/update.js'
import type { GitHookCall } from '../hook.js'
import { approveWay, emergencyWays, pathArguments, sameCommand, unusedSandbox } from './commands.js'

export interface RefusedPush {
  update: Push
  findings: Violation[]
}

export function waysForPush(call: GitHookCall, refused: readonly RefusedPush[]): Remedy[] {
  const [first] = refused
  if (!first) return []
  const { repository, caller } = call
  const { update, findings } = first
  const own = findings.flatMap(({ remedies }) => remedies({ repository, staged: false, pathArguments }))
  const emergency = update.effect === 'unseen' ? [] : emergencyWays(findings, sameCommand(caller, 'push'))
  const tip = update.to?.slice(0, 12)
  const onto = startOf(findings)?.slice(0, 12)
  const sandbox = findings.every(({ rule }) => rule.exemptsSandboxes) && unusedSandbox(call, pathsOf(findings))
  const pushAside = `git push ${remoteArgument(repository, update.remote.name)} ${tip}:refs/heads/${sandbox}`
  return [
    ...own,
    ...(sandbox ? [['Push it for review', pushAside] satisfies Remedy] : []),
    ...(onto ? [approveWay(call, `${tip} --base ${onto}`)] : []),
    ...emergency,
  ]
}
