import { UserError } from '../errors.js'
import { configFlag } from '../git/config.js'
import { isAncestor, requireCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { type GitResult, git, runGit } from '../git/run.js'
import { isHalfMerged, type MergePlan } from './merge-plan.js'

/** Moves the target through the repository's own hooks, and gives its new commit. A refusal is undone. */
export function carryOutMerge(repository: Repository, plan: MergePlan, message: string): string {
  undoHalfMerge(plan)
  const { status, stdout, stderr } = plan.worktree
    ? mergeInWorktree(plan.worktree, plan, message)
    : moveBranch(repository, plan, message)
  const now = requireCommit(repository, `refs/heads/${plan.target}`)
  if (status === 0 || isAncestor(repository, plan.tip, now)) return now
  undoHalfMerge(plan)
  throw new UserError(
    `Git refused the merge. Nothing needs undoing: ${plan.target} and its files are as they were. Git said:\n${(stderr || stdout.toString()).trim()}`,
  )
}

function mergeInWorktree(worktree: Repository, { target, tip }: MergePlan, message: string): GitResult {
  // Settings that choose another strategy would merge something other than what was planned.
  const env = { SAFETY_HOOKS_NO_OPTIONS: '' }
  const settings = [`--config-env=branch.${target}.mergeOptions=SAFETY_HOOKS_NO_OPTIONS`]
  const flags = ['--strategy=ort', '--ff', '--no-edit', '--no-autostash', '--no-overwrite-ignore', '--quiet']
  return runGit(worktree, [...settings, 'merge', ...flags, '-m', message, tip], { env })
}

function moveBranch(repository: Repository, { target, onto, tip, tree }: MergePlan, message: string): GitResult {
  const signing = configFlag(repository, 'commit.gpgsign') ? ['-S'] : []
  const commit = isAncestor(repository, onto, tip)
    ? tip
    : git(repository, ['commit-tree', ...signing, '-p', onto, '-p', tip, '-m', message, tree])
  return runGit(repository, ['update-ref', '-m', message.split('\n')[0] ?? '', `refs/heads/${target}`, commit, onto])
}

// A hook refuses only after git has changed the files, and after a fast-forward there is no merge to abort.
function undoHalfMerge(plan: MergePlan): void {
  if (!plan.worktree || !isHalfMerged(plan)) return
  git(plan.worktree, ['merge', '--quit'])
  runGit(plan.worktree, ['update-index', '-q', '--refresh'])
  git(plan.worktree, ['read-tree', '-m', '-u', plan.tree, plan.onto])
}
