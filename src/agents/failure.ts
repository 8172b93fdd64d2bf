import { attempt, messageOf } from '../errors.js'
import { contextUnlessNewer } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { printable } from '../text/printable.js'
import { redactAndCut } from '../text/redact.js'
import { printErr } from '../text/streams.js'
import { type AgentCall, projectOf } from './agent-call.js'

const CAUSE_LIMIT = 1_000

export function reportFailure(agent: string, error: unknown, denied: boolean, call: AgentCall | undefined): void {
  const cause = messageOf(error)
  if (denied) {
    printErr(`safety-hooks: denied, because it could not be judged: ${printable(redactAndCut(cause, CAUSE_LIMIT))}`)
    printErr('Try again. If it persists, tell the user, who can look for the fault with: git safety-hooks doctor')
  }
  // Finding the repository may be the very thing that failed.
  const project = attempt(() => projectOf(call?.cwd ?? process.cwd()))
  const context = project && contextUnlessNewer(project, call?.sessionId)
  // Safeguard 13-agent-hook-error: an agent that changed its protocol shows up here first.
  safeguardTriggered('13-agent-hook-error', `${agent} ${call?.eventName ?? 'payload'}: ${cause}`, context)
}
