import { gitUser } from '../git/config.js'
import type { Repository } from '../git/repository.js'
import { recordApproval } from '../rules/approvals/local.js'
import type { Remedy, Violation } from '../rules/rule.js'
import { orWarn, safeguardContext } from '../safeguards/run.js'
import { LOG_HEADING, safeguardTriggered } from '../safeguards/trigger.js'
import { printable } from '../text/printable.js'
import { redactAndCut } from '../text/redact.js'
import { printErr } from '../text/streams.js'

const VIOLATIONS_SHOWN = 10

export function refusalText(violations: readonly Violation[], remedies: readonly Remedy[]): string {
  const rules = [...new Set(violations.map(({ rule }) => rule.id))].join(', ')
  const more = violations.length > VIOLATIONS_SHOWN ? [`And ${violations.length - VIOLATIONS_SHOWN} more.`] : []
  const reasons = [...violations.slice(0, VIOLATIONS_SHOWN).flatMap(({ reasons }) => reasons), ...more]
  return layOutRefusal(rules, reasons, remedies)
}

export function layOutRefusal(rule: string, reasons: readonly string[], remedies: readonly Remedy[]): string {
  const width = Math.max(0, ...remedies.map(([label]) => label.length)) + 3
  const remedyLines = remedies.map(([label, command]) =>
    command ? `  ${`${label}:`.padEnd(width)}${command}` : `  ${label}:`,
  )
  return [`safety-hooks: refused (${rule})`, ...reasons.map((reason) => `  ${reason}`), '', ...remedyLines]
    .map(printable)
    .join('\n')
}

const REASON_LIMIT = 200

/** Call it after the refusal is printed. The log's lines go to stderr too, and the heading says what they are. */
export function logRefusal(repository: Repository, hook: string, violations: readonly Violation[]): void {
  const context = safeguardContext(repository)
  printErr(LOG_HEADING)
  for (const { rule, summary } of violations) rule.logRefusal(`${hook} refused ${summary}`, context)
}

export function logHookError(repository: Repository, detail: string): void {
  printErr(LOG_HEADING)
  // Safeguard 08-hook-error: a fault of ours that stopped someone's work.
  safeguardTriggered('08-hook-error', detail, safeguardContext(repository))
}

/** Logs each thing that the override lets through, and approves it so that later hooks let it be. */
export function recordOverride(repository: Repository, violations: readonly Violation[]): void {
  const context = safeguardContext(repository)
  const reason = process.env.SKIP_RSI_REASON ?? ''
  const by = `by ${gitUser(repository)}${reason ? `, reason: ${redactAndCut(reason, REASON_LIMIT)}` : ''}`
  const things = violations.flatMap(({ rule, summary, itemized = [summary] }) =>
    itemized.map((item) => `${rule.id} ${item}`),
  )
  // Safeguard 04-override: history does not show that a rule was passed, or by whom.
  for (const thing of things) safeguardTriggered('04-override', `${redactAndCut(thing, REASON_LIMIT)} ${by}`, context)
  orWarn('the override passes, but is not remembered, so a push will need it again', () => {
    for (const { approval } of violations) {
      if (approval) recordApproval(repository, { via: 'override', reason, ...approval })
    }
  })
}
