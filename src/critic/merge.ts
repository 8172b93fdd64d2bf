import { lstatSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { UserError } from '../errors.js'
import { diffTrees } from '../git/changes.js'
import { configFlag } from '../git/config.js'
import {
  currentBranch,
  hasGitFile,
  isAncestor,
  isPicking,
  mergeHeads,
  rebaseFolder,
  requireCommit,
  resolveCommit,
} from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import type { GitResult } from '../git/run.js'
import { git, runGit, splitLines } from '../git/run.js'
import { worktreeOn } from '../git/worktrees.js'
import { shellQuote } from '../text/shell-quote.js'
import { listSome } from '../text/words.js'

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

/** A merge that is known to be clean. Making the plan changes no ref, index or file. */
export interface MergePlan {
  target: string
  onto: string
  tip: string
  tree: string
  /** Where the target is checked out, if anywhere. */
  worktree: Repository | undefined
}

const unchanged = (why: string): UserError => new UserError(`Nothing was changed: ${why}`)

export function planMerge(repository: Repository, target: string, branch: string, tip: string): MergePlan {
  const onto = resolveCommit(repository, `refs/heads/${target}`)
  if (!onto) throw unchanged(`there is no local branch ${target} to merge into.`)
  const worktree = worktreeOn(repository, target)
  const merged = runGit(worktree ?? repository, [
    'merge-tree',
    '--write-tree',
    '--name-only',
    '--no-messages',
    '-z',
    onto,
    tip,
  ])
  const [tree, ...conflicts] = splitLines(merged.stdout.toString(), '\0')
  if (!tree) throw unchanged(`${branch} cannot be merged into ${target}: ${merged.stderr.trim()}`)
  if (merged.status !== 0) {
    const mergeCommand = `git switch ${shellQuote(branch)} && git merge ${shellQuote(target)}`
    throw unchanged(
      `${branch} conflicts with ${target} in ${listSome(conflicts)}. Resolve it on the sandbox: ${mergeCommand}`,
    )
  }
  const plan = { target, onto, tip, tree, worktree }
  // Edits left on the sandbox would be missing from what is reviewed.
  if (repository.workTree && currentBranch(repository) === branch) requireClean(repository)
  if (worktree && !isHalfMerged(plan)) {
    requireClean(worktree)
    requireRoom(worktree, plan)
  }
  return plan
}

/** Whether the worktree holds this very merge and nothing else, as a refused or interrupted one leaves it. */
function isHalfMerged({ worktree, onto, tip, tree }: MergePlan): boolean {
  if (!worktree || resolveCommit(worktree, 'HEAD') !== onto) return false
  const indexIs = (treeish: string): boolean =>
    runGit(worktree, ['diff-index', '--cached', '--quiet', treeish]).status === 0
  if (!indexIs(tree) || indexIs(onto) || isBusy(worktree)) return false
  return mergeHeads(worktree).every((head) => head === tip) && statusOf(worktree).every((entry) => entry[1] === ' ')
}

function statusOf(worktree: Repository): string[] {
  const status = ['status', '--porcelain', '-z', '--untracked-files=no', '--no-renames', '--ignore-submodules=dirty']
  return splitLines(git(worktree, status), '\0')
}

function isBusy(worktree: Repository): boolean {
  return rebaseFolder(worktree) !== undefined || hasGitFile(worktree, 'sequencer') || isPicking(worktree)
}

function requireClean(worktree: Repository): void {
  if (isBusy(worktree) || mergeHeads(worktree).length > 0) {
    throw unchanged(`a merge, rebase or cherry-pick is in progress in ${worktree.cwd}. Finish or abort it first.`)
  }
  const dirty = statusOf(worktree).map((entry) => entry.slice(3))
  if (dirty.length > 0) {
    throw unchanged(`${worktree.cwd} is dirty, with uncommitted changes to ${listSome(dirty)}. Commit or stash them.`)
  }
}

/** Git would overwrite an ignored file without a word. */
function requireRoom(worktree: Repository, { onto, tree }: MergePlan): void {
  const changes = diffTrees(worktree, onto, tree)
  const leaving = new Set(changes.filter(({ to }) => to === null).map(({ path }) => path))
  const isInTheWay = (path: string, asFolder = false): boolean => {
    if (path === '.' || leaving.has(path)) return false
    if (isInTheWay(dirname(path), true)) return true
    const found = hasLeavingParent(path) ? undefined : lstatSync(join(worktree.cwd, path), { throwIfNoEntry: false })
    if (!found?.isDirectory()) return found !== undefined
    return !asFolder && git(worktree, ['--literal-pathspecs', 'ls-files', '--others', '--', path]) !== ''
  }
  const hasLeavingParent = (path: string): boolean =>
    path !== '.' && (leaving.has(dirname(path)) || hasLeavingParent(dirname(path)))
  const taken = changes.filter(({ path, from }) => from === null && isInTheWay(path)).map(({ path }) => path)
  if (taken.length > 0) throw unchanged(`untracked files are in the way of ${listSome(taken)}. Move them first.`)
}
