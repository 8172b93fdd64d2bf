import { join } from 'node:path'
import { UserError } from '../errors.js'
import { readIfPresent } from '../fs/files.js'
import { commitsBeyond } from '../git/history.js'
import { branchOf, mergeBase, resolveCommit } from '../git/refs.js'
import { listRemotes } from '../git/remotes.js'
import type { Repository } from '../git/repository.js'
import { tryGit } from '../git/run.js'
import { isSandboxBranch } from '../policy/branches.js'
import { policyAt } from '../policy/committed.js'
import type { Policy } from '../policy/schema.js'
import { approvalFilesOf } from '../rules/approvals/signed.js'
import { judgeUpdate } from '../rules/judge.js'
import type { Violation } from '../rules/rule.js'
import type { Update } from '../rules/update.js'
import { shellQuote } from '../text/shell-quote.js'

export interface PullRequest {
  base: string
  head: string
  branch?: string
  approved?: boolean
}

export interface Verification {
  policy: Policy
  policySource: string
  warnings: string[]
  branch: string | undefined
  /** The signed approvals that it brings and that count. What they pass is no violation. */
  approvals: { file: string; approver: string; reason: string; paths: string[] }[]
  /** `passedBy` is null for a violation that fails the check. */
  violations: { violation: Violation; passedBy: 'sandbox' | 'approved' | null }[]
}

/** The content rules over a pull request. It reads no local state, so every clone gives the same answer. */
export async function verifyPullRequest(repository: Repository, request: PullRequest): Promise<Verification> {
  const { base, head, fork } = resolveRange(repository, request)
  const { policy, source: policySource, warnings, committed } = await policyAt(repository, base, request.base)
  if (!committed && warnings.length > 0 && isShallow(repository))
    throw missingHistory(
      repository,
      `The policy on ${request.base} is invalid, and no valid one is in the history here.`,
    )
  const branch = request.branch ? (branchOf(request.branch) ?? request.branch) : branchNamedBy(repository, request.head)
  const update: Update = {
    repository,
    policy,
    ignoreCase: false,
    branch: branch ?? request.head,
    from: fork,
    to: head,
    mergesInto: base,
    trust: { tips: [base], replayable: [], currentTips: [base], hasUpstream: true },
    approvals: () => [],
    mayBeFirstPolicy: () => !committed,
  }
  const violations = await judgeUpdate(update)
  const passedBy = ({ rule }: Violation): 'sandbox' | 'approved' | null => {
    if (rule.id === 'forbidden-target' && isSandboxBranch(policy, branch) && policy.approvers.length === 0)
      return 'sandbox'
    return request.approved ? 'approved' : null
  }
  return {
    policy,
    policySource,
    warnings,
    branch,
    approvals: policy.approvers.length > 0 ? countedApprovals(update) : [],
    violations: violations.map((violation) => ({ violation, passedBy: passedBy(violation) })),
  }
}

function countedApprovals(update: Update): Verification['approvals'] {
  return approvalFilesOf(update).flatMap(({ path, isNew, approval, standing }) => {
    const found = isNew && standing()
    if (!approval || !found || !('approver' in found)) return []
    const paths = [...new Set(approval.changes.map((change) => change.path))]
    return { file: path, approver: found.approver, reason: approval.reason, paths }
  })
}

const isShallow = ({ commonDir }: Repository): boolean => Boolean(readIfPresent(join(commonDir, 'shallow'))?.length)

function missingHistory(repository: Repository, problem: string): UserError {
  const names = listRemotes(repository).map(({ name }) => name)
  const remote = names.includes('origin') ? 'origin' : (names[0] ?? 'origin')
  const all = `${shellQuote(remote)} ${shellQuote(`+refs/heads/*:refs/remotes/${remote}/*`)}`
  const fetch = isShallow(repository)
    ? `This clone is shallow. Run: git fetch --unshallow ${all}`
    : `If it is on the remote, run: git fetch ${all}`
  return new UserError(`${problem} ${fetch}`)
}

function findCommit(repository: Repository, revision: string): string {
  const commit = resolveCommit(repository, revision)
  if (commit) return commit
  const problem = `There is no commit "${revision}" here.`
  const fetched = listRemotes(repository).find(({ name }) => resolveCommit(repository, `${name}/${revision}`))
  throw fetched
    ? new UserError(`${problem} Did you mean ${fetched.name}/${revision}?`)
    : missingHistory(repository, problem)
}

function resolveRange(repository: Repository, request: PullRequest): { base: string; head: string; fork: string } {
  const base = findCommit(repository, request.base)
  const head = findCommit(repository, request.head)
  const fork = mergeBase(repository, base, head)
  if (!fork && !isShallow(repository)) throw new UserError(`${request.base} and ${request.head} share no history.`)
  // A cut on either side lets the range run on until it meets a commit with no parent.
  const isCutOff = (): boolean => commitsBeyond(repository, head, [base]).some(({ parents }) => parents.length === 0)
  if (!fork || (isShallow(repository) && isCutOff())) {
    throw missingHistory(repository, `The history between ${request.base} and ${request.head} is not all here.`)
  }
  return { base, head, fork }
}

function branchNamedBy(repository: Repository, revision: string): string | undefined {
  const ref = tryGit(repository, ['rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', revision])
  return ref?.match(/^refs\/(?:heads|remotes\/[^/]+)\/(.+)/)?.[1]
}
