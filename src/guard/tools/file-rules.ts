import { pathWithin } from '../../fs/paths.js'
import { ignoresCase } from '../../git/config.js'
import { currentBranch } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { isSandboxBranch, sandboxBranchName } from '../../policy/branches.js'
import { forbiddenTargetMatcher, gitignoreMatcher } from '../../policy/forbidden-targets.js'
import type { Policy } from '../../policy/schema.js'
import { shellQuote } from '../../text/shell-quote.js'
import { listSome, plural } from '../../text/words.js'
import type { Deadline } from '../limits.js'
import { contentsOf, type FileContents, isReplaceable, kindOfPath } from '../loss/file-contents.js'
import { ourFileKind } from '../our-files.js'
import { isAgentNote, isTemporary } from '../places.js'
import type { Stop } from '../verdict.js'
import type { FileChange } from './file-change.js'

/** A work tree whose policy applies to the file. */
export interface Owner {
  repository: Repository
  policy: Policy
}

export interface FileFacts {
  change: FileChange
  /** The path as the agent should read it. */
  shown: string
  /** The file that changes, with links resolved. */
  real: string
  /** That and the link that leads to it, if one does. */
  names: string[]
  /** The repository around the file, if any. */
  holder: Repository | undefined
  owners: Owner[]
  /** Whether it lies in the repository that the agent works in, or in one of its worktrees. */
  isInside: boolean
  /** The policy of the repository that the agent works in. */
  policy: Policy
  wasCreatedByRun(): boolean
  deadline: Deadline
}

type FileRule = (facts: FileFacts) => Stop | undefined

function stop(rule: string, { shown, real }: FileFacts, loss: string, amount = 1): Stop {
  return { verdict: 'needs-confirm', rule, loss, target: shown, stakes: { [`${rule}:${real}`]: amount } }
}

const forbiddenTarget: FileRule = (facts) => {
  for (const { repository, policy } of facts.owners) {
    const paths = facts.names.flatMap((name) => pathWithin(repository.cwd, name) || [])
    const find = (ignoreCase: boolean): string | undefined =>
      paths
        .map((path) => (kindOfPath(facts.real) === 'folder' ? `${path}/` : path))
        .find(forbiddenTargetMatcher(policy, ignoreCase))
    // Git is asked only about a path that differs from a pattern in case alone.
    const path = find(false) ?? (find(true) && ignoresCase(repository) ? find(true) : undefined)
    const branch = path && currentBranch(repository)
    if (!path || isSandboxBranch(policy, branch)) continue
    const loss = `${path} may change only on a sandbox branch, and this is ${branch ?? 'a detached HEAD'}.`
    const sandbox = sandboxBranchName(policy, `edit-${Date.now().toString(36).slice(-4)}`)
    return {
      ...stop('forbidden-target', facts, loss),
      verdict: 'block',
      safer: sandbox && `git switch -c ${shellQuote(sandbox)}`,
    }
  }
  return undefined
}

const ourFile: FileRule = (facts) => {
  const places = [facts.holder, ...facts.owners.map(({ repository }) => repository)]
  const kind = facts.names.flatMap((name) => places.map((place) => ourFileKind(name, place))).find(Boolean)
  const loss = `${facts.shown} is part of the ${kind} that safety-hooks relies on, so a change can switch it off.`
  return kind && { ...stop('bypass', facts, loss), bypass: true }
}

const outside: FileRule = (facts) =>
  facts.isInside || isTemporary(facts.real) || isAgentNote(facts.real)
    ? undefined
    : stop('outside-repository', facts, `${facts.real} is outside this repository and the temporary folders.`)

const outOfScope: FileRule = (facts) => {
  const scope = facts.policy.guard.task_scope
  const path = facts.isInside && facts.owners[0] && pathWithin(facts.owners[0].repository.cwd, facts.real)
  if (scope.length === 0 || !path || gitignoreMatcher(scope)(path)) return undefined
  return stop('outside-task-scope', facts, `${path} is outside the policy's task scope: ${listSome(scope, 10)}.`)
}

function leavesNothing(change: FileChange, contents: () => FileContents | undefined): boolean {
  const squeezed = (text: string): string => text.replace(/\s+/g, '')
  if (change.action === 'remove') return true
  if (change.action === 'write') return change.content?.trim() === ''
  if (change.added.trim() !== '' || change.removed.trim() === '') return false
  return squeezed(contents()?.start.toString() ?? '').replaceAll(squeezed(change.removed), '') === ''
}

const onlyCopy: FileRule = (facts) => {
  const { change, real, shown } = facts
  const contents = leavesNothing(change, () => contentsOf(real)) ? contentsOf(real) : undefined
  if (!contents?.size || isAgentNote(real) || facts.wasCreatedByRun()) return undefined
  if (facts.holder && isReplaceable(facts.holder, real, facts.deadline)) return undefined
  const verb = change.action === 'remove' ? 'Removing' : 'Emptying'
  const loss = `${verb} ${shown} loses ${plural(contents.lines, 'line')}: git has no copy of the file as it is, and this run did not create it.`
  return stop('only-copy', facts, loss, contents.size)
}

const largeOverwrite: FileRule = (facts) => {
  const limit = facts.policy.guard.overwrite_lines
  const lines = (facts.change.action === 'write' && contentsOf(facts.real)?.lines) || 0
  const loss = `This replaces all ${plural(lines, 'line')} of ${facts.shown}, and the limit is ${plural(limit, 'line')}. An edit of only the lines that change passes.`
  return lines > limit ? stop('large-overwrite', facts, loss, lines) : undefined
}

export const FILE_RULES: readonly FileRule[] = [forbiddenTarget, ourFile, outside, outOfScope, onlyCopy, largeOverwrite]
