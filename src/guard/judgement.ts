import type { GuardRuleId } from '../policy/guard-rules.js'
import { GUARD_RULES } from '../policy/guard-rules.js'
import type { Policy } from '../policy/schema.js'
import { HIDDEN, redact, redactAndCut } from '../text/redact.js'
import { shellQuote } from '../text/shell-quote.js'
import { listSome } from '../text/words.js'
import type { Effect } from './effects.js'
import type { Invocation } from './shell/host.js'
import { isKnown, shown } from './shell/values.js'
import { exemptionFor } from './team-rules.js'
import {
  allowed,
  type ExplainedStep,
  type Judgement,
  type Stakes,
  type Stop,
  VERDICTS,
  type Verdict,
} from './verdict.js'
import { readGitCall } from './vocabulary/git.js'

export interface CallStop {
  stop: Stop
  /** Undefined for a fault of the action as a whole. */
  call: Invocation | undefined
  /** The shell would do it, not the program, so an exemption of the program does not cover it. */
  byRedirection?: boolean
}

/** No team exemption excuses these. The git hooks would refuse the pushes and the commit anyway. */
const BEYOND_EXEMPTION: GuardRuleId[] = [
  'bypass',
  'remove-root-or-home',
  'force-push-protected',
  'force-push-production',
  'forbidden-target',
]
export function verdictOfStop({ verdict, rule }: Stop): Exclude<Verdict, 'allow'> {
  return verdict ?? (GUARD_RULES.block.some((id) => id === rule) ? 'block' : 'needs-confirm')
}

const LOSSES_SHOWN = 3
const STEPS_SHOWN = 200
const WORDS_SHOWN = 20
const TEXT_LIMIT = 600

const presentable = (text: string): string => shown(redactAndCut(text, TEXT_LIMIT))

export function describeEffect(effect: Effect): string {
  if (effect.kind === 'remove') return `remove ${listSome(effect.paths)}${effect.recursive ? ', recursively' : ''}`
  if (effect.kind === 'write') return `${effect.mode} ${effect.path}`
  if (effect.kind === 'git') return `git ${effect.git.subcommand}`
  if (effect.kind === 'variable') return `set ${effect.name}`
  if (effect.kind === 'run') return `run ${effect.argv[0]}`
  if ('destination' in effect) return `${effect.kind} ${listSome(effect.sources)} to ${effect.destination}`
  return 'path' in effect ? `${effect.kind} ${effect.path}` : effect.kind
}

/** Among equal verdicts, what we could not see comes first, since memory must not learn to pass it. What destroys nothing comes last. */
const PRECEDENCE: Partial<Record<GuardRuleId, number>> = { unreadable: 1, 'unknown-target': 1, 'forbidden-target': -1 }

const severity = ({ stop }: CallStop): number =>
  3 * VERDICTS.indexOf(verdictOfStop(stop)) + (PRECEDENCE[stop.rule] ?? 0)

const strictestFirst = (findings: readonly CallStop[]): CallStop[] =>
  findings.toSorted((one, other) => severity(other) - severity(one))

function reasonFor(stops: readonly Stop[]): string {
  // A loop of removals is stopped again on each turn; the last one has the whole count.
  const latest = stops.filter(({ rule }, index) => rule !== 'remove-many-files' || stops[index + 1]?.rule !== rule)
  const losses = [...new Set(latest.map(({ loss }) => loss))]
  const more = losses.length > LOSSES_SHOWN ? [`There are ${losses.length - LOSSES_SHOWN} more such losses.`] : []
  const safer = stops[0]?.safer
  return [...losses.slice(0, LOSSES_SHOWN), ...more, ...(safer ? [`Safer: \`${safer}\``] : [])]
    .map(presentable)
    .join(' ')
}

function subjectOf({ program, args, env }: Invocation): Pick<Judgement, 'verb' | 'flags' | 'target'> {
  const git = program === 'git' ? readGitCall(args, env) : undefined
  const words = git?.args ?? args
  const own = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined)
  // A word may be a secret only by its place, as a password after its flag is.
  const isShown = (word: string, index: number): boolean =>
    !redact([program, ...words.slice(0, index), word.replace(/\s/g, '_')].join(' ').slice(0, TEXT_LIMIT)).endsWith(
      ` ${HIDDEN}`,
    )
  const operand = words.find((word, index) => !word.startsWith('-') && isShown(word, index))
  return {
    verb: presentable(git ? `git ${git.subcommand}` : program) || null,
    flags: own
      .filter((word) => /^-./.test(word))
      .slice(0, WORDS_SHOWN)
      .map((flag) => presentable(`${program} ${flag}`).slice(program.length + 1)),
    target: operand === undefined ? null : presentable(operand),
  }
}

function stepOf(
  call: Invocation,
  effects: readonly string[],
  findings: readonly CallStop[],
  note: string | null,
): ExplainedStep {
  const stops = strictestFirst(findings.filter((finding) => finding.call?.argv === call.argv)).map(({ stop }) => stop)
  const words = call.argv.slice(0, WORDS_SHOWN).map((word) => shellQuote(shown(word)))
  return {
    command: presentable([...words, ...(call.argv.length > WORDS_SHOWN ? ['…'] : [])].join(' ')),
    cwd: isKnown(call.cwd) ? shown(call.cwd) : null,
    effects: effects.slice(0, WORDS_SHOWN).map(presentable),
    verdict: stops[0]?.verdict ?? 'allow',
    rule: stops[0]?.rule ?? null,
    reason: stops.length > 0 ? reasonFor(stops) : note,
  }
}

/** The verdict that the policy gives a stop in place of its own. Nothing relaxes a block. */
function chosenVerdict({ guard: { verdicts } }: Policy, stop: Stop): Verdict {
  const { rule, variant } = stop
  const verdict = verdictOfStop(stop)

  return verdict === 'block' ? verdict : ((variant && verdicts[variant]) ?? verdicts[rule] ?? verdict)
}

/** Sums up an inspection, after the team's verdicts and exemptions. */
export function judgementOf(
  command: string,
  all: readonly CallStop[],
  { trail, policy, unread }: { trail: ReadonlyMap<Invocation, string[]>; policy: Policy; unread: Iterable<string> },
): Judgement {
  const exemption = (call: Invocation | undefined): string | null => {
    const rule = exemptionFor(policy.guard.rules, call)
    return rule ? `The policy exempts "${rule.command}".` : null
  }
  const inForce = all.flatMap((found) => {
    const verdict = chosenVerdict(policy, found.stop)
    return verdict === 'allow' ? [] : [{ ...found, stop: { ...found.stop, verdict } }]
  })
  const findings = strictestFirst(
    inForce.filter(
      ({ call, stop, byRedirection }) =>
        BEYOND_EXEMPTION.includes(stop.rule) || !exemption(byRedirection ? call?.parent : call),
    ),
  )
  const steps = [...trail]
    .slice(0, STEPS_SHOWN)
    .map(([call, effects]) => stepOf(call, effects, findings, exemption(call)))
  const [strictest] = findings
  if (!strictest) {
    const relaxed = all[0] && `The policy allows ${all[0].stop.variant ?? all[0].stop.rule}. ${all[0].stop.loss}`
    const exempted = exemption(all[0]?.call) ?? relaxed
    return {
      ...allowed(command, unread),
      steps,
      ...(exempted && { rule: 'team-exemption', reason: presentable(exempted) }),
    }
  }
  const stops = findings.map(({ stop }) => stop)
  const stakes: Stakes = {}
  for (const [key, amount] of stops.flatMap((stop) => Object.entries(stop.stakes)))
    stakes[key] = Math.max(stakes[key] ?? 0, amount)
  const { rule, target } = strictest.stop
  return {
    ...allowed(command),
    ...(strictest.call && subjectOf(strictest.call)),
    ...(target !== undefined && { target: presentable(target) }),
    verdict: verdictOfStop(strictest.stop),
    rule,
    reason: reasonFor(stops),
    steps,
    bypass: stops.some((stop) => stop.bypass),
    stakes,
    losses: stops.map(({ lost }) => lost ?? { kind: 'elsewhere' }),
  }
}
