/** Mildest first. */
export const VERDICTS = ['allow', 'needs-confirm', 'block'] as const
export type Verdict = (typeof VERDICTS)[number]

export function isStricter(one: Verdict, other: Verdict): boolean {
  return VERDICTS.indexOf(one) > VERDICTS.indexOf(other)
}

/** What would be lost, by key: `lines:/abs/path`, `commit:ID`. A new key or a higher amount is more at stake. */
export type Stakes = Record<string, number>

/** One reason to stop a command. */
export interface Stop {
  verdict: Exclude<Verdict, 'allow'>
  rule: string
  /** A sentence that states the loss. */
  loss: string
  /** A command that the guard allows, to run in this one's place. */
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

/** The fields from `rule` to `target` describe the strictest stop; `stakes` and `bypass` cover every stop. */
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
  /** The real paths of the new files that it would write, which the same agent run may later remove unasked. */
  creates?: string[]
}

export function allowed(command: string): Judgement {
  const subject = { verb: null, flags: [], target: null, show_stash_option: false }
  const reason = 'Nothing would be lost.'
  return { verdict: 'allow', command, rule: null, reason, ...subject, steps: [], bypass: false, stakes: {} }
}

export function unreadable(command: string, cause: string): Judgement {
  return { ...allowed(command), verdict: 'needs-confirm', rule: 'unreadable', reason: cause }
}
