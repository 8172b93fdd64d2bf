import { messageOf } from '../errors.js'
import { gitUser } from '../git/config.js'
import type { Repository } from '../git/repository.js'
import type { Finding } from '../rules/finding.js'
import { type SafeguardContext, safeguardContext } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { recordApproval } from '../state/approvals.js'
import { printable, truncate } from '../text/printable.js'
import { redact } from '../text/redact.js'
import { warn } from '../text/streams.js'
import { summarise } from './refusal.js'

const PATHS_LOGGED_SINGLY = 1_000
const REASON_LIMIT = 200

const LOG_REFUSAL: Record<Finding['rule'], (detail: string, context: SafeguardContext) => void> = {
  // Safeguard 01-forbidden-target: a refused change leaves no commit behind.
  'forbidden-target': (detail, context) => safeguardTriggered('01-forbidden-target', detail, context),
  // Safeguard 02-force-push: the remote never hears of a refused push.
  'force-push': (detail, context) => safeguardTriggered('02-force-push', detail, context),
  // Safeguard 03-mass-deletion: shows whether the limits fit the repository.
  'mass-deletion': (detail, context) => safeguardTriggered('03-mass-deletion', detail, context),
  // Safeguard 06-invalid-policy: shows which keys people get wrong.
  'invalid-policy': (detail, context) => safeguardTriggered('06-invalid-policy', detail, context),
}

export function logRefusal(repository: Repository, hook: string, findings: readonly Finding[]): void {
  const context = safeguardContext(repository)
  for (const finding of findings) LOG_REFUSAL[finding.rule](`${hook} refused ${summarise(finding)}`, context)
}

function logOverride(repository: Repository, things: readonly string[]): void {
  const context = safeguardContext(repository)
  const reason = process.env.SKIP_RSI_REASON
  const by = `by ${gitUser(repository)}${reason ? `, reason: ${truncate(redact(reason), REASON_LIMIT)}` : ''}`
  // Safeguard 04-override: history does not show that a rule was passed, or by whom.
  for (const thing of things)
    safeguardTriggered('04-override', `${truncate(redact(thing), REASON_LIMIT)} ${by}`, context)
}

/** Logs each thing that the override lets through, and approves it so that later hooks let it be. */
export function recordOverride(repository: Repository, findings: readonly Finding[]): void {
  logOverride(
    repository,
    findings.flatMap(oneByOne).map((finding) => `${finding.rule} ${summarise(finding)}`),
  )
  try {
    for (const finding of findings) {
      if (!('onto' in finding)) continue
      const changes = finding.rule === 'mass-deletion' ? finding.losses : finding.changes
      recordApproval(repository, {
        via: 'override',
        reason: process.env.SKIP_RSI_REASON ?? '',
        onto: finding.onto,
        changes,
      })
    }
  } catch (error) {
    warn(`the override passes, but is not remembered, so a push will need it again: ${printable(messageOf(error))}`)
  }
}

function oneByOne(finding: Finding): Finding[] {
  if (finding.rule !== 'forbidden-target') return [finding]
  const rest = finding.changes.slice(PATHS_LOGGED_SINGLY)
  const groups = [
    ...finding.changes.slice(0, PATHS_LOGGED_SINGLY).map((change) => [change]),
    ...(rest.length > 0 ? [rest] : []),
  ]
  return groups.map((changes) => ({ ...finding, changes }))
}
