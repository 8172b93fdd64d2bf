import { existsSync } from 'node:fs'
import { hasCode, UserError } from '../errors.js'

/** Where git runs. A `Repository` is one. */
export interface GitPlace {
  cwd: string
  env?: Record<string, string | undefined>
}

export interface GitOptions {
  input?: string | Buffer
  env?: Record<string, string | undefined>
  timeoutMs?: number
}

export interface GitResult {
  status: number
  stdout: Buffer
  stderr: string
}

export class GitError extends Error {
  override name = 'GitError'
}

export class GitTimeoutError extends GitError {
  override name = 'GitTimeoutError'
}

export const PLAIN_GIT = {
  // Looking must never rewrite the user's index.
  GIT_OPTIONAL_LOCKS: '0',
  LC_ALL: 'C',
  // These would clash with --literal-pathspecs.
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
}

/** What a call still gets once the budget is spent: enough for a git that works, to record the answer. */
const LAST_CALL_MS = 150

let budgetMs = Number.POSITIVE_INFINITY

/** Bounds the time that all later git calls of this process take together. */
export function limitGitCalls(milliseconds: number): void {
  budgetMs = milliseconds
}

function withinBudget<Result>(ownLimitMs: number | undefined, run: (timeoutMs: number | undefined) => Result): Result {
  if (!Number.isFinite(budgetMs)) return run(ownLimitMs)
  const timeoutMs = Math.min(Math.max(budgetMs, LAST_CALL_MS), ownLimitMs ?? Number.POSITIVE_INFINITY)
  const start = Date.now()
  // Paid ahead, since a deadline that interrupts the call skips even a `finally`.
  budgetMs -= timeoutMs
  const result = run(timeoutMs)
  budgetMs += timeoutMs - (Date.now() - start)
  return result
}

const QUESTION =
  /^(cat-file|check-ignore|config|for-each-ref|hash-object|hook|merge-base|remote|var|(ls|rev)-\w+|(commit|diff|write)-tree)$/
const LARGEST_ANSWER_KEPT = 2 ** 16
let answers: Map<string, GitResult> | undefined

/**
 * During `look`, git is asked each question once, until any other git command runs. So `look` must be brief, and must
 * change neither git's config nor a file that it asks about.
 */
export async function askingGitOnce<Result>(look: () => Result | Promise<Result>): Promise<Result> {
  answers = new Map()
  try {
    return await look()
  } finally {
    answers = undefined
  }
}

/** The plumbing runner of every decision. Throws only when git cannot start or does not finish. */
export function runGit(place: GitPlace, args: readonly string[], options: GitOptions = {}): GitResult {
  const isQuestion = answers && QUESTION.test(args.find((arg) => /^\w[\w-]*$/.test(arg)) ?? '')
  const key = isQuestion && !Buffer.isBuffer(options.input) && JSON.stringify([place.cwd, place.env, args, options])
  if (!key) answers?.clear()
  const result = (key && answers?.get(key)) || startGit(place, args, options)
  if (key && key.length + result.stdout.length <= LARGEST_ANSWER_KEPT) answers?.set(key, result)
  return result
}

function startGit(place: GitPlace, args: readonly string[], options: GitOptions): GitResult {
  // Loaded here, since that takes milliseconds and the commonest agent hooks start no git.
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process')
  const env = { ...process.env, ...PLAIN_GIT, ...place.env, ...options.env }
  const result = withinBudget(options.timeoutMs, (timeout) =>
    spawnSync('git', args, { cwd: place.cwd, input: options.input, timeout, maxBuffer: Number.POSITIVE_INFINITY, env }),
  )
  if (hasCode(result.error, 'ETIMEDOUT')) throw new GitTimeoutError(`git ${args[0]} ran out of time`)
  if (hasCode(result.error, 'ENOENT', 'ENOTDIR')) {
    throw new UserError(existsSync(place.cwd) ? 'git is not on PATH.' : `There is no folder ${place.cwd}.`)
  }
  if (result.status === null) throw new GitError(`git ${args[0]} failed: ${result.error?.message ?? result.signal}`)
  return { status: result.status, stdout: result.stdout, stderr: result.stderr.toString() }
}

/** Git's raw output. Throws on any exit code but 0. */
export function gitBytes(place: GitPlace, args: readonly string[], options?: GitOptions): Buffer {
  const { status, stdout, stderr } = runGit(place, args, options)
  if (status !== 0) throw new GitError(`git ${args[0]} failed: ${stderr.trim() || `exit code ${status}`}`)
  return stdout
}

const asText = (bytes: Buffer): string => bytes.toString().replace(/\n$/, '')

/** Git's output without its last line feed. Throws on any exit code but 0. */
export function git(place: GitPlace, args: readonly string[], options?: GitOptions): string {
  return asText(gitBytes(place, args, options))
}

/** As `git`, for questions that git answers with no by failing. */
export function tryGit(place: GitPlace, args: readonly string[], options?: GitOptions): string | undefined {
  const { status, stdout } = runGit(place, args, options)
  return status === 0 ? asText(stdout) : undefined
}

export function splitLines(output: string | undefined, separator = '\n'): string[] {
  return (output ?? '').split(separator).filter(Boolean)
}

/** For `--stdin`: the commits that `tips` reach and `known` do not. */
export function revisionRange(tips: Iterable<string>, known: Iterable<string>): string {
  return [...tips, ...[...known].map((id) => `^${id}`)].map((line) => `${line}\n`).join('')
}
