import { existsSync } from 'node:fs'
import { currentBranch } from './refs.js'
import { findRepository, type Repository } from './repository.js'
import { git, splitLines } from './run.js'

// Inherited from a hook or an alias, these would point git back at the worktree that we started in.
export const ELSEWHERE = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }

/** The worktree that has a branch checked out, or is rebasing it. */
export function worktreeOn(repository: Repository, branch: string): Repository | undefined {
  if (repository.workTree && currentBranch(repository) === branch) return repository
  for (const entry of splitLines(git(repository, ['worktree', 'list', '--porcelain', '-z']), '\0\0')) {
    const [first = '', ...fields] = entry.split('\0')
    const folder = first.slice('worktree '.length)
    if (!(fields.includes(`branch refs/heads/${branch}`) || fields.includes('detached')) || !existsSync(folder))
      continue
    const found = findRepository(folder, { env: ELSEWHERE })
    const worktree = found?.workTree ? { ...found, env: ELSEWHERE } : undefined
    if (worktree && currentBranch(worktree) === branch) return worktree
  }
  return undefined
}
