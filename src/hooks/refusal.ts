import { branchOf } from '../git/refs.js'
import type { Policy } from '../policy/schema.js'
import type { Finding, ForcePush } from '../rules/finding.js'
import { printable } from '../text/printable.js'
import { redact } from '../text/redact.js'
import { listSome, plural } from '../text/words.js'
import type { Way } from './hook.js'

const PATHS_SHOWN = 10
const FINDINGS_SHOWN = 10

export const placeOf = (branch: string | undefined): string => branch ?? 'a detached HEAD'
const pathList = (changes: readonly { path: string }[], limit: number): string =>
  listSome(
    changes.map(({ path }) => path),
    limit,
  )

/** A finding in a few words, for the log. */
export function summarise(finding: Finding): string {
  switch (finding.rule) {
    case 'forbidden-target':
      return `on ${placeOf(finding.branch)}: ${pathList(finding.changes, PATHS_SHOWN)}`
    case 'mass-deletion':
      return `on ${placeOf(finding.branch)}: ${plural(finding.files, 'file')} and ${plural(finding.lines, 'line')}: ${pathList(finding.losses, 3)}`
    case 'force-push':
      return `${finding.effect === 'unseen' ? 'push over unfetched commits' : finding.effect} of ${finding.ref} on ${finding.remote}`
    case 'invalid-policy':
      return finding.problems.join('; ')
  }
}

/** A finding in sentences, for a person. */
export function explain(finding: Finding, { mass_deletion: limit }: Policy): string[] {
  switch (finding.rule) {
    case 'forbidden-target':
      return [
        `${pathList(finding.changes, PATHS_SHOWN)} may change only on a sandbox branch, and this is ${placeOf(finding.branch)}.`,
      ]
    case 'mass-deletion':
      return [
        `One commit on ${placeOf(finding.branch)} would delete ${plural(finding.files, 'file')} and ${plural(finding.lines, 'line')}: ${pathList(finding.losses, 3)}.`,
        `The limits are ${plural(limit.files, 'file')} and ${plural(limit.lines, 'line')}.`,
      ]
    case 'force-push':
      return [explainForcePush(finding)]
    case 'invalid-policy':
      return ['This would commit a policy that cannot be read.', ...finding.problems.slice(0, FINDINGS_SHOWN)]
  }
}

function explainForcePush({ effect, ref, remote, guardedAs }: ForcePush): string {
  const where = `${branchOf(ref) ?? ref} on ${redact(remote)}`
  if (effect === 'unseen') return `${where} has commits to pull, which pushing over it would erase.`
  return `This would ${effect} ${where}, which is ${guardedAs}.`
}

export function refusalText(findings: readonly Finding[], policy: Policy, ways: readonly Way[]): string {
  const rules = [...new Set(findings.map(({ rule }) => rule))].join(', ')
  const more = findings.length > FINDINGS_SHOWN ? [`And ${findings.length - FINDINGS_SHOWN} more.`] : []
  const reasons = [...findings.slice(0, FINDINGS_SHOWN).flatMap((finding) => explain(finding, policy)), ...more]
  return layOutRefusal(rules, reasons, ways)
}

export function layOutRefusal(rule: string, reasons: readonly string[], ways: readonly Way[]): string {
  const width = Math.max(0, ...ways.map(([wish]) => wish.length)) + 3
  const wayLines = ways.map(([wish, command]) => `  ${`${wish}:`.padEnd(width)}${command}`)
  return [`safety-hooks: refused (${rule})`, ...reasons.map((reason) => `  ${reason}`), '', ...wayLines]
    .map(printable)
    .join('\n')
}
