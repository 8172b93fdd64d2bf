import { isAbsolute, resolve } from 'node:path'
import type { Effect, Interpreter, Surroundings } from '../effects.js'
import { isKnown, type Output, UNKNOWN } from './values.js'

/** A stretch of commands that may be skipped. Once we are past it, what it saved cannot be counted on. */
export interface Condition {
  holds: boolean
  /** It hangs on a test that we cannot work out, and not just on earlier steps going well. */
  undecided?: boolean
  outer?: Condition
}

export function isUndecided(condition: Condition | undefined): boolean {
  return condition !== undefined && (condition.undecided === true || isUndecided(condition.outer))
}

/** A file, a package.json script or a Makefile recipe that is being followed. */
export interface Script {
  name: string
  args: readonly string[]
  /** Whether it is the team's own or an installed one, as opposed to new or changed. It may start git. */
  isTrusted(): boolean
  outer: Script | undefined
}

export function holds(condition: Condition | undefined): boolean {
  return !condition || (condition.holds && holds(condition.outer))
}

/** One simple command with its words expanded. */
export interface Invocation {
  /** The last part of the program's path. */
  program: string
  argv: string[]
  args: string[]
  cwd: string
  /** The exported variables that the command text has set. */
  env: Record<string, string>
  stdin: Output
  elsewhere: Surroundings['elsewhere']
  /** The folders whose every entry a glob in these words asked for. */
  sweeps: string[]
  condition: Condition | undefined
  /** The wrapper that started it. */
  parent: Invocation | undefined
  /** Where it is written, unless it was typed. */
  script?: Script
  /** What `argv[0]` is given to, where that is a script. */
  interpreter?: Interpreter
}

/** Has the shell follow an effect on an invocation's behalf, and gives what that prints. */
export type Follow = (effect: Effect, within?: Pick<Invocation, 'script' | 'condition'>) => Output | undefined

/** Whoever listens while the shell reads a command. The shell itself runs nothing and opens no file. */
export interface Host {
  begin(call: Invocation): void
  apply(effect: Effect, call: Invocation, follow: Follow): Output | undefined
  outputOf(call: Invocation): string
  read(path: string): string
  /** The paths that a pattern matches. A backslash quotes the next character. */
  glob(pattern: string, cwd: string): string[]
  isFolder(path: string): boolean
  isFile(path: string): boolean
  /** `unparsed` is the text, where the cause is its syntax. */
  unreadable(cause: string, unparsed?: string): void
}

export function pathFrom(cwd: string, path: string): string {
  return isKnown(path) && (isAbsolute(path) || isKnown(cwd)) ? resolve(cwd, path) : UNKNOWN
}
