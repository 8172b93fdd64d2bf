import { basename } from 'node:path'
import { currentBranch } from '../git/refs.js'
import { splitLines, tryGit } from '../git/run.js'
import { repositoryAround } from '../state/repository-around.js'
import { shellQuote } from '../text/shell-quote.js'

/** The git commands that do what an agent's tool does in removing a worktree: the named one, or else the one at `cwd`. */
export function worktreeRemoval(
  cwd: string,
  name: string | undefined,
  discards: boolean,
): { command: string; cwd: string } | undefined {
  const here = repositoryAround(cwd)
  if (!here) return undefined
  const [main, ...linked] = splitLines(tryGit(here, ['worktree', 'list', '--porcelain', '-z']), '\0')
    .filter((line) => line.startsWith('worktree '))
    .map((line) => line.slice('worktree '.length))
  const folder = linked.find((path) => (name === undefined ? path === here.workTree : basename(path) === name))
  const worktree = folder && repositoryAround(folder)
  if (!main || !worktree) return undefined
  const git = `git -C ${shellQuote(main)}`
  const removal = `${git} worktree remove ${discards ? '--force ' : ''}${shellQuote(folder)}`
  const branch = discards && currentBranch(worktree)
  return { command: branch ? `${removal} && ${git} branch -D ${shellQuote(branch)}` : removal, cwd: folder }
}
