import type { GuardRuleId } from '../policy/guard-rules.js'
import { listSome } from '../text/words.js'

/** Mildest first. */
export const VERDICTS = ['allow', 'needs-confirm', 'block'] as const
export type Verdict = (typeof VERDICTS)[number]

export const TYPED_PHRASE = 'yes destroy'

/** A block takes more than a yes to confirm, unless it is only of an edit that destroys nothing. */
export function needsTypedPhrase({ verdict, rule }: Pick<Judgement, 'verdict' | 'rule'>): boolean {
  return verdict === 'block' && rule !== 'forbidden-target'
}

/** Confirming answers the guard alone, so a person must hear where a git hook would still refuse. */
export function hookNotes({ rule }: Pick<Judgement, 'rule'>): string[] {
  return rule === 'force-push-protected' || rule === 'force-push-production'
    ? ['The pre-push hook refuses it even then. To push anyway, a person runs it with SKIP_RSI_HOOK=1.']
    : []
}

/** What would be lost, by key: `lines:/abs/path`, `commit:ID`. A new key or a higher amount is more at stake. */
export type Stakes = Record<string, number>

/** What a stop would keep from being lost. Paths are real and absolute, and a folder stands for all that is in it. */
export type Loss =
  | { kind: 'files'; paths: string[] }
  | { kind: 'commits'; repository: string; ids: string[] }
  /** In a git folder, on a remote, in a database, or not known: nothing that a snapshot can hold. */
  | { kind: 'elsewhere' }

/** One reason to stop a command. */
export interface Stop {
  rule: GuardRuleId
  /** Only where the policy gives it. Otherwise it follows from the rule. */
  verdict?: Exclude<Verdict, 'allow'>
  /** A narrower name under which the policy may give it another verdict. */
  variant?: 'own-force-push' | 'commit-no-verify'
  /** A sentence that states the loss. */
  loss: string
  /** Elsewhere, if not given. */
  lost?: Loss
  /** A command that the guard allows, and that does this one's job or first saves what it would lose. */
  safer?: string
  target?: string
  stakes: Stakes
  /** It would switch a protection off, or answer for a person. */
  bypass?: boolean
}

/** One simple command, as `--explain` shows it. */
export interface ExplainedStep {
  command: string
  cwd: string | null
  effects: string[]
  verdict: Verdict
  rule: string | null
  reason: string | null
}

/** The fields from `rule` to `target` describe the strictest stop; `stakes`, `losses` and `bypass` cover every stop. */
export interface Judgement {
  verdict: Verdict
  command: string
  rule: string | null
  reason: string
  verb: string | null
  flags: string[]
  target: string | null
  show_stash_option: boolean
  /** Given to a stop when it is recorded. */
  id?: string
  steps: ExplainedStep[]
  /** It is a bypass, so memory never learns to allow it. */
  bypass: boolean
  stakes: Stakes
  losses: Loss[]
  /** The real paths of the new files that it would write, which the same agent run may later remove unasked. */
  creates?: string[]
  /** What a stopped file tool would change. */
  diff?: string
}

/** `unread` names the programs and scripts whose effects are not known. */
export function allowed(command: string, unread: Iterable<string> = []): Judgement {
  const subject = { verb: null, flags: [], target: null, show_stash_option: false }
  const names = listSome([...unread], 5)
  const reason = `The guard found nothing that would be lost.${names && ` It did not look into: ${names}.`}`
  return { verdict: 'allow', command, rule: null, reason, ...subject, steps: [], bypass: false, stakes: {}, losses: [] }
}

export function unreadable(command: string, reason: string): Judgement {
  return { ...allowed(command), verdict: 'needs-confirm', rule: 'unreadable', reason, losses: [{ kind: 'elsewhere' }] }
}
