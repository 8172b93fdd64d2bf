import type { Policy } from '../policy/schema.js'
import { writeToolsUnderReview } from './write-tool-names.js'

/** One way in which a policy has become weaker. `key` is as in the file, and `item` is the entry concerned. */
export interface Loosening {
  key: string
  item?: string
  how: string
}

type Comparison = (before: Policy, after: Policy) => Omit<Loosening, 'key'>[]
type ListOf = (policy: Policy) => readonly string[]
type NumberOf = (policy: Policy) => number

const onlyIn = (one: readonly string[], other: readonly string[], verb: string): ReturnType<Comparison> =>
  one.filter((item) => !other.includes(item)).map((item) => ({ item, how: `${verb} "${item}"` }))

function loses(list: ListOf): Comparison {
  return (before, after) => onlyIn(list(before), list(after), 'loses')
}

function gains(list: ListOf): Comparison {
  return (before, after) => onlyIn(list(after), list(before), 'gains')
}

function moves(direction: 'rises' | 'falls', number: NumberOf): Comparison {
  return (before, after) => {
    const [from, to] = [number(before), number(after)]
    return (direction === 'rises' ? to > from : to < from) ? [{ how: `${direction} from ${from} to ${to}` }] : []
  }
}

const rises = (number: NumberOf): Comparison => moves('rises', number)
const falls = (number: NumberOf): Comparison => moves('falls', number)

function turns(state: 'on' | 'off', isOn: (policy: Policy) => boolean): Comparison {
  return (before, after) =>
    isOn(before) !== isOn(after) && isOn(after) === (state === 'on') ? [{ how: `is turned ${state}` }] : []
}

const verdictEntries = (policy: Policy, wanted: string): string[] =>
  Object.entries(policy.guard.verdicts).flatMap(([rule, verdict]) => (verdict === wanted ? `${rule}: ${verdict}` : []))
const guardRules = (policy: Policy, allowing: boolean): string[] =>
  policy.guard.rules
    .filter(({ verdict }) => (verdict === 'allow') === allowing)
    .map(({ command, verdict }) => `${command}: ${verdict}`)
const featureEntries: ListOf = (policy) =>
  Object.entries(policy.features).flatMap(([name, { kind, preconditions, scripts }]) =>
    [`kind ${kind}`, ...preconditions, ...scripts].map((entry) => `${name}: ${entry}`),
  )

const COMPARISONS: readonly [key: string, compare: Comparison][] = [
  ['sandbox_branches', gains((policy) => policy.sandbox_branches)],
  ['approvers', gains((policy) => policy.approvers)],
  // With none left, a sandbox's name passes `verify` again.
  ['approvers', loses((policy) => (policy.approvers.length > 0 ? ['every key'] : []))],
  ['protected_branches', loses((policy) => policy.protected_branches)],
  ['production_remotes', loses((policy) => policy.production_remotes)],
  ['forbidden_targets', loses((policy) => policy.forbidden_targets.filter((target) => !target.startsWith('!')))],
  ['forbidden_targets', gains((policy) => policy.forbidden_targets.filter((target) => target.startsWith('!')))],
  ['mass_deletion.files', rises((policy) => policy.mass_deletion.files)],
  ['mass_deletion.lines', rises((policy) => policy.mass_deletion.lines)],
  ['mass_deletion.ignore', gains((policy) => policy.mass_deletion.ignore)],
  ['secrets.enabled', turns('off', (policy) => policy.secrets.enabled)],
  ['secrets.ignore', gains((policy) => policy.secrets.ignore)],
  ['snapshots.enabled', turns('off', (policy) => policy.snapshots.enabled)],
  ['snapshots.exclude', gains((policy) => policy.snapshots.exclude)],
  ['snapshots.file_megabytes', falls((policy) => policy.snapshots.file_megabytes)],
  ['snapshots.total_megabytes', falls((policy) => policy.snapshots.total_megabytes)],
  ['snapshots.days', falls((policy) => policy.snapshots.days)],
  ['guard.allow_recoverable', turns('on', (policy) => policy.guard.allow_recoverable)],
  ['guard.verdicts', gains((policy) => verdictEntries(policy, 'allow'))],
  ['guard.verdicts', loses((policy) => verdictEntries(policy, 'block'))],
  ['guard.removal_files', rises((policy) => policy.guard.removal_files)],
  ['guard.reset_lines', rises((policy) => policy.guard.reset_lines)],
  ['guard.overwrite_lines', rises((policy) => policy.guard.overwrite_lines)],
  ['guard.production_names', loses((policy) => policy.guard.production_names)],
  ['guard.rules', loses((policy) => guardRules(policy, false))],
  ['guard.rules', gains((policy) => guardRules(policy, true))],
  ['features', loses(featureEntries)],
  ['auto_disable.audit_drop', rises((policy) => policy.auto_disable.audit_drop)],
  ['auto_disable.reject_rate', rises((policy) => policy.auto_disable.reject_rate)],
  ['auto_disable.eval_pass_rate', falls((policy) => policy.auto_disable.eval_pass_rate)],
  ['auto_disable.min_samples', rises((policy) => policy.auto_disable.min_samples)],
  ['critic.min_confidence', falls((policy) => policy.critic.min_confidence)],
  ['critic.self_modification_passes', falls((policy) => policy.critic.self_modification_passes)],
  ['critic.principles', loses((policy) => policy.critic.principles)],
  ['critic.decision_records', loses((policy) => policy.critic.decision_records)],
  ['mcp_server.write_tools', loses(writeToolsUnderReview)],
]

export function loosenings(before: Policy, after: Policy): Loosening[] {
  return COMPARISONS.flatMap(([key, compare]) => compare(before, after).map((found) => ({ key, ...found })))
}
