import { fewPaths } from '../../git/history.js'
import { resolveCommit } from '../../git/refs.js'
import { sandboxBranchName } from '../../policy/branches.js'
import type { Remedy, Violation } from '../../rules/rule.js'
import { agentIsRunning } from '../../safeguards/agent-session.js'
import { ourCommand } from '../../state/installation.js'
import { printable } from '../../text/printable.js'
import { redact } from '../../text/redact.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { CallingGit } from '../calling-git.js'
import type { GitHookCall } from '../hook.js'

const LONGEST_REPEATED = 100
const PATHS_NAMED = 8

/** The user's own command, if it can be shown whole and safely. A commit message that cannot is left to the editor. */
export function sameCommand(caller: CallingGit | undefined, verb: string): string | undefined {
  if (!caller?.exact || caller.command !== verb) return undefined
  return [caller.args, ...(verb === 'commit' ? [withoutMessage(caller.args)] : [])]
    .filter((args) => !args.includes('-') && !args.includes('--file=-'))
    .map((args) => ['git', verb, ...args].map(shellQuote).join(' '))
    .find((typed) => typed.length <= LONGEST_REPEATED && printable(redact(typed)) === typed)
}

function withoutMessage(args: readonly string[]): string[] {
  const kept: string[] = []
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? ''
    const [option, flags, value] = arg.match(/^(?:-([aeinqsv]*)[mF]|--(?:message|file)=?)(.*)$/s) ?? []
    if (!option) kept.push(arg)
    if (flags) kept.push(`-${flags}`)
    if (option && !value) index++
  }
  return kept
}

/** Arguments that cover these paths from any folder: the paths, else their top folders, else everything. */
export function pathArguments(paths: readonly string[]): string {
  const names = fewPaths(paths, PATHS_NAMED)
  const canBeTyped = names?.every((name) => printable(name) === name && !name.includes('\ufffd'))
  const pathspec = (name: string): string => {
    if (/^[-:!^]|[*?[\\]/.test(name)) return `:(top,literal)${name}`
    return process.env.GIT_PREFIX ? `:/${name}` : name
  }
  return names && canBeTyped ? names.map((name) => shellQuote(pathspec(name))).join(' ') : ':/'
}

export function unusedSandbox({ repository, inForce }: GitHookCall, paths: readonly string[]): string | undefined {
  const topic = paths[0]?.toLowerCase().match(/[a-z\d][a-z\d-]{0,19}/)?.[0] ?? 'change'
  for (let number = 1; number < 100; number++) {
    const name = sandboxBranchName(inForce.policy, number === 1 ? topic : `${topic}-${number}`)
    if (!name) break
    if (!resolveCommit(repository, `refs/heads/${name}`)) return shellQuote(name)
  }
  return undefined
}

export function approveWay({ repository }: GitHookCall, subject: string): Remedy {
  return [
    agentIsRunning() ? 'Ask a person to run' : 'Approve it',
    `${ourCommand(repository)} approve ${subject} --reason reviewed`,
  ]
}

/** An agent is not told of the override, and it does not pass an invalid policy. */
export function emergencyWays(findings: readonly Violation[], command?: string, wayBack?: string): Remedy[] {
  if (agentIsRunning() || findings.some(({ rule }) => !rule.overridable)) return []
  const repeat = command ? `SKIP_RSI_HOOK=1 ${command}` : 'repeat the command with SKIP_RSI_HOOK=1'
  return [[wayBack ? 'Then, in an emergency' : 'In an emergency', `${repeat}   (logged)`]]
}
