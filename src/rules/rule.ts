import type { Change } from '../git/changes.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import type { SafeguardContext } from '../safeguards/context.js'
import type { Push, Update } from './update.js'

interface RuleTraits {
  id: string
  /** Whether it leaves sandbox branches alone, so that moving the work to one is a remedy. */
  exemptsSandboxes: boolean
  /** Whether SKIP_RSI_HOOK=1 passes it. */
  overridable: boolean
  logRefusal(detail: string, context: SafeguardContext): void
}

/**
 * Spares ordinary work the start of Node. Each condition is sh, and may succeed only where `judge` would find nothing.
 * `setup` defines what they use. templates/hooks/parts/filter.sh says what they are given.
 */
export type Precheck<Condition extends string> = Record<'setup' | Condition, string>

/** Judges what a branch would come to hold. */
export interface ContentRule extends RuleTraits {
  judges: 'content'
  judge(update: Update): Violation[] | Promise<Violation[]>
  precheck(policy: Policy): Precheck<'diff' | 'commits'> & { search?: string }
}

/** Judges what a push would do to a remote's ref, whatever it holds. */
export interface PushRule extends RuleTraits {
  judges: 'push'
  judge(push: Push, policy: Policy): Violation[]
  precheck(policy: Policy): Precheck<'push'>
}

export type Rule = ContentRule | PushRule

/** A line of a refusal: what the user might want, and the command that does it. With no command, a heading. */
export type Remedy = [label: string, command: string]

export interface RemedyContext {
  repository: Repository
  /** Whether a commit was refused, so that the change is still in the index and the files. */
  staged: boolean
  /** `git`, or `git -C FOLDER` where the refused command was typed elsewhere. Every printed git command starts so. */
  git: string
  /** These paths as arguments for git. */
  pathArguments(paths: readonly string[]): string
}

export interface Violation {
  rule: Rule
  /** The commit at fault, for a rule that judges them one by one. */
  commit?: string
  paths: string[]
  /** What an approval must hold to pass it. A person is shown `listing`, or else the diff. Absent where none can. */
  approval?: { onto: string; changes: Change[]; listing?: () => string[] }
  /** In a few words, for the log. */
  summary: string
  /** What an override logs, a line each, in place of the summary. */
  itemized?: string[]
  /** In sentences, for a person. */
  reasons: string[]
  /** How to put it right. Going back, a sandbox, an approval and the override are added for the refused command. */
  remedies?(context: RemedyContext): Remedy[]
}

export const pathsOf = (violations: readonly Violation[]): string[] => violations.flatMap(({ paths }) => paths)

/** The commit that the first refused change would have followed. */
export function startOf(violations: readonly Violation[]): string | undefined {
  return violations.find(({ approval }) => approval)?.approval?.onto
}

export const placeOf = (branch: string | undefined): string => branch ?? 'a detached HEAD'
