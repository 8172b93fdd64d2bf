import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../errors.js'
import { readIfPresent } from '../fs/files.js'
import type { Repository } from './repository.js'
import { type GitPlace, git, runGit, splitLines, tryGit } from './run.js'

export interface Ref {
  name: string
  id: string
  /** The ref that a symbolic ref points at, else empty. */
  target: string
  /** A branch's remote-tracking ref, else empty. */
  upstream: string
}

export function listRefs(place: GitPlace, patterns: readonly string[]): Ref[] {
  const format = '--format=%(refname) %(objectname) %(symref) %(upstream)'
  return splitLines(git(place, ['for-each-ref', format, ...patterns])).map((line) => {
    const [name = '', id = '', target = '', upstream = ''] = line.split(' ')
    return { name, id, target, upstream }
  })
}

/** `main` for `refs/heads/main`; undefined for any ref that is not a branch. */
export function branchOf(ref: string): string | undefined {
  return ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : undefined
}

/** The branch that a commit made now belongs to, also during a rebase. Undefined on a detached HEAD. */
export function currentBranch(repository: Repository): string | undefined {
  const ref =
    tryGit(repository, ['symbolic-ref', '-q', 'HEAD']) ??
    readGitFile(repository, 'rebase-merge/head-name') ??
    readGitFile(repository, 'rebase-apply/head-name')
  return ref === undefined ? undefined : branchOf(ref)
}

export function resolveCommit(place: GitPlace, revision: string): string | undefined {
  return tryGit(place, ['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`])
}

export function requireCommit(place: GitPlace, revision: string): string {
  const id = resolveCommit(place, revision)
  if (!id) throw new UserError(`There is no branch or commit named "${revision}". List them with: git branch --all`)
  return id
}

export function isAncestor(place: GitPlace, ancestor: string, descendant: string): boolean {
  return runGit(place, ['merge-base', '--is-ancestor', ancestor, descendant]).status === 0
}

export function mergeBase(place: GitPlace, one: string, other: string): string | undefined {
  return tryGit(place, ['merge-base', one, other])
}

export function isZeroId(id: string): boolean {
  return /^0+$/.test(id)
}

/** The other sides of the merge in progress, if there is one. */
export function mergeHeads(repository: Repository): string[] {
  return splitLines(readGitFile(repository, 'MERGE_HEAD'))
}

/** The text of a file in this worktree's git folder, such as `sequencer/head`. */
export function readGitFile({ gitDir }: Repository, name: string): string | undefined {
  return readIfPresent(join(gitDir, name))?.toString().trim()
}

export const hasGitFile = ({ gitDir }: Repository, name: string): boolean => existsSync(join(gitDir, name))

/** Where a rebase that has stopped keeps its state. */
export const rebaseFolder = (repository: Repository): string | undefined =>
  ['rebase-merge', 'rebase-apply'].find((name) => hasGitFile(repository, name))

/** Whether a cherry-pick or a revert waits for its commit. */
export const isPicking = (place: GitPlace): boolean =>
  ['CHERRY_PICK_HEAD', 'REVERT_HEAD'].some((name) => resolveCommit(place, name))
