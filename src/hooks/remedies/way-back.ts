import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { mergeHeads } from '../../git/merge-heads.js'
import { resolveCommit } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { runGit } from '../../git/run.js'
import { shellQuote } from '../../text/shell-quote.js'

export interface RefusedCommand {
  command: string
  args: readonly string[]
  tip: string
  branch: string | undefined
  changedPath: string
}

/** What undoes a refused command's changes to the files. After any command not named here, they are the user's own. */
export function wayBack(repository: Repository, refused: RefusedCommand): string | undefined {
  const { command, args, branch } = refused
  const has = (name: string): boolean => existsSync(join(repository.gitDir, name))
  if (!repository.workTree) return undefined
  switch (command) {
    case 'am':
      return 'git am --abort'
    case 'rebase':
      if (has('rebase-merge')) return 'git rebase --abort'
      if (!has('rebase-apply')) return undoCheckout(repository, refused)
      return `git rebase --quit && git switch ${shellQuote(branch ?? '-')}${has('rebase-apply/autostash') ? ' && git stash pop' : ''}`
    case 'merge':
    case 'pull':
      if (mergeHeads(repository).length > 0) return 'git merge --abort'
      return resolveCommit(repository, 'MERGE_AUTOSTASH')
        ? 'git reset --merge && git stash pop'
        : undoCheckout(repository, refused)
    case 'cherry-pick':
    case 'revert': {
      if (resolveCommit(repository, 'CHERRY_PICK_HEAD')) return 'git cherry-pick --abort'
      const steps = [undoCheckout(repository, refused), has('sequencer') && `git ${command} --quit`].filter(Boolean)
      return steps.join(' && ') || undefined
    }
    case 'reset':
      if (args.some((arg) => /^--(ha|k|me)/.test(arg))) return undoCheckout(repository, refused)
      return args.some((arg) => arg.startsWith('--s')) ? undefined : 'git reset'
    case 'checkout':
    case 'switch':
      return undoCheckout(repository, refused)
    default:
      return undefined
  }
}

// Not `git reset --merge`, which would also discard unrelated staged edits.
function undoCheckout(repository: Repository, { tip, changedPath }: RefusedCommand): string | undefined {
  const isStaged =
    runGit(repository, ['--literal-pathspecs', 'diff-index', '--cached', '--quiet', tip, '--', changedPath]).status ===
    0
  return isStaged ? `git read-tree -m -u ${tip} HEAD` : undefined
}
