import { isatty } from 'node:tty'
import { resolveCommit } from '../../git/refs.js'
import { sandboxBranchName } from '../../policy/branches.js'
import { pathsOf, type Remedy, type Violation } from '../../rules/rule.js'
import { agentIsRunning } from '../../safeguards/run.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { GitHookCall } from '../hook.js'
import type { RefusedCommand } from './refused-command.js'

export const abbreviated = (id: string): string => shellQuote(/^[\da-f]{40,}$/.test(id) ? id.slice(0, 12) : id)

/** One command line of these git steps, each of which runs only if the last one worked. */
export function commandLine({ git }: { git: string }, steps: readonly string[]): string {
  return steps.map((step) => `${git} ${step}`).join(' && ')
}

/** No remedy where there is nothing to run. */
export function remedy(label: string, refused: RefusedCommand, steps: readonly string[]): Remedy[] {
  return steps.length > 0 ? [[label, commandLine(refused, steps)]] : []
}

/** Brings a stash back by its id, since the list may have grown by then. Storing the top entry again adds nothing. */
export function unstash(id: string | undefined, ...flags: string[]): string[] {
  return id ? [`stash store ${abbreviated(id)}`, ['stash pop', ...flags].join(' ')] : []
}

/** A free name for a sandbox branch, if one would take this change. */
export function unusedSandbox(
  { repository, inForce }: GitHookCall,
  violations: readonly Violation[],
): string | undefined {
  if (violations.some(({ rule }) => !rule.exemptsSandboxes)) return undefined
  const topic =
    pathsOf(violations)[0]
      ?.toLowerCase()
      .match(/[a-z\d][a-z\d-]{0,19}/)?.[0] ?? 'change'
  for (let number = 1; number < 100; number++) {
    const name = sandboxBranchName(inForce.policy, number === 1 ? topic : `${topic}-${number}`)
    if (!name) break
    if (!resolveCommit(repository, `refs/heads/${name}`)) return shellQuote(name)
  }
  return undefined
}

export interface ApprovalSteps {
  before?: readonly string[]
  /** The arguments that tell `approve` what to look at. */
  subject: string
  /** What completes the refused command. */
  finish: readonly string[]
}

/** An agent will have moved on by the time that a person answers, so its request leaves the finishing out. */
export function approveRemedies(
  refused: RefusedCommand,
  violations: readonly Violation[],
  { before = [], subject, finish }: ApprovalSteps,
): Remedy[] {
  if (violations.some(({ approval }) => !approval)) return []
  const byAgent = agentIsRunning()
  // On a terminal, `approve` asks for the real reason.
  const approve = `safety-hooks approve ${subject}${!byAgent && isatty(2) ? '' : ' --reason reviewed'}`
  return byAgent
    ? remedy('Ask a person to run', refused, [...before, approve])
    : remedy('Approve it', refused, [...before, approve, ...finish])
}

/** For a person an approval is the shortest way on. Not for an agent, nor for what belongs on no branch at all. */
export function approvalLeads(violations: readonly Violation[]): boolean {
  return !agentIsRunning() && violations.every(({ rule }) => rule.exemptsSandboxes)
}

/** An agent is not told of the override. With no steps, the user is told to repeat the command. */
export function emergencyRemedies(
  violations: readonly Violation[],
  git = 'git',
  steps: readonly string[] = [],
  label = 'In an emergency',
): Remedy[] {
  if (agentIsRunning() || violations.some(({ rule }) => !rule.overridable)) return []
  const command = commandLine({ git: `SKIP_RSI_HOOK=1 ${git}` }, steps) || 'repeat the command with SKIP_RSI_HOOK=1'
  return [[label, `${command}   (logged)`]]
}
