import type { Remedy, Violation } from '../rules/rule.js'
import { printable } from '../text/printable.js'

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
