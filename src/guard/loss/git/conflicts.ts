import { join } from 'node:path'
import { statsOf } from '../disk.js'
import { discard } from './discarding.js'
import type { RepositoryModel } from './repository-model.js'
import { changedLines } from './status.js'
import type { LocalStep } from './step.js'

const INCOMING = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD']
/** What shows that each command has stopped halfway: a ref, or for a rebase a folder. */
const IN_PROGRESS: Record<string, string[]> = {
  merge: ['MERGE_HEAD'],
  'cherry-pick': ['CHERRY_PICK_HEAD'],
  revert: ['REVERT_HEAD'],
  rebase: ['rebase-merge', 'rebase-apply'],
}

const hasRef = (repository: RepositoryModel, name: string): boolean =>
  repository.tryAsk(['rev-parse', '-q', '--verify', name]) !== undefined

/** Tells a person's edits from what a merge has written: markers, or a side that a commit holds anyway. */
function handWorkIn(repository: RepositoryModel): (path: string) => boolean {
  if (!hasRef(repository, 'AUTO_MERGE')) {
    // Only the default strategy records what it wrote.
    return (path) => Boolean(repository.work.changeOf(path)?.unstaged && !repository.work.changeOf(path)?.unmerged)
  }
  const versions = ['AUTO_MERGE', 'HEAD', ...INCOMING.filter((name) => hasRef(repository, name))]
  const differences = versions.map((version) => changedLines(repository, ['diff-index', version, '--']))
  return (path) => differences.every((files) => files.has(path))
}

/** For `--ours`, `--theirs` and `--merge`: whether a file holds only a conflict, whose sides are both in commits. */
export function onlyConflictIn({ options, repository }: LocalStep): ((path: string) => boolean) | undefined {
  const { work } = repository
  if (!options.has('ours', 'theirs', 'merge') || !work.changes().some(([, { unmerged }]) => unmerged)) return undefined
  const isHandWork = handWorkIn(repository)
  return (path) => Boolean(work.changeOf(path)?.unmerged) && !isHandWork(path)
}

/** `--abort` and `--skip` reset the index. In a rebase they reset every file too. */
export function abandon(step: LocalStep): void {
  const { options, repository, git } = step
  if (!options.has('abort', 'skip')) return
  const isRebase = git.subcommand === 'rebase'
  const isThere = (name: string): boolean =>
    isRebase
      ? statsOf(join(repository.ask(['rev-parse', '--absolute-git-dir']), name)) !== undefined
      : hasRef(repository, name)
  if (!IN_PROGRESS[git.subcommand]?.some(isThere)) return
  const isHandWork = handWorkIn(repository)
  const isReset = (path: string): boolean => isRebase || Boolean(repository.work.changeOf(path)?.staged)
  discard(step, { staged: true, reaches: isReset, isSpare: (path) => !isHandWork(path) })
}
