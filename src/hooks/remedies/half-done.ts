import {
  branchOf,
  hasGitFile,
  isPicking,
  isZeroId,
  mergeHeads,
  readGitFile,
  rebaseFolder,
  resolveCommit,
} from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { git, runGit, splitLines } from '../../git/run.js'
import { shellQuote } from '../../text/shell-quote.js'
import { abbreviated, unstash } from './commands.js'

// No step here may discard an edit, not even one made after the refusal. That rules out `--abort` and `reset --merge`:
// `read-tree -m -u`, `switch` and `stash pop` carry edits along, or fail and change nothing.

export interface HalfDone {
  command: string
  args: readonly string[]
  /** Whether it was run with --continue or the like. */
  isResumed: boolean
  ref: string
  to: string
  changedPath: string
  autostash: string | undefined
}

/** Git commands, without their `git`. */
export interface Exits {
  /** To undo what the command did to the files. */
  back: string[]
  /** To complete it, once it is allowed. Undefined where running it again does that. */
  finish?: string[]
}

/** After any command that is not named here, the changes in the files are the user's own. */
export function exitsOf(repository: Repository, state: HalfDone): Exits {
  const { command, args } = state
  if (!repository.workTree) return { back: [] }
  switch (command) {
    case 'merge':
      return mergeExits(repository, state)
    case 'rebase':
      return rebaseExits(repository, state)
    case 'am':
      return {
        back: [...undoCommits(repository, state, 'rebase-apply', 'ORIG_HEAD'), 'am --quit'],
        finish: ['am --continue'],
      }
    case 'cherry-pick':
    case 'revert':
      return pickExits(repository, state)
    case 'reset':
      if (args.some((arg) => /^--(ha|k|me)/.test(arg))) return { back: undoCheckout(repository, state) }
      return { back: args.some((arg) => arg.startsWith('--s')) ? [] : ['reset'] }
    case 'checkout':
    case 'switch':
      return { back: undoCheckout(repository, state) }
    default:
      return { back: [] }
  }
}

function undoCheckout(repository: Repository, { to, changedPath }: HalfDone): string[] {
  const compare = ['--literal-pathspecs', 'diff-index', '--cached', '--quiet', to, '--', changedPath]
  return runGit(repository, compare).status === 0 ? [`read-tree -m -u ${abbreviated(to)} HEAD`] : []
}

function mergeExits(repository: Repository, state: HalfDone): Exits {
  const { to, autostash } = state
  const isTrueMerge = mergeHeads(repository).length > 0
  const quit = isTrueMerge || autostash ? ['merge --quit'] : []
  return {
    back: [...undoCheckout(repository, state), ...quit, ...unstash(autostash, '--index')],
    // Either one applies the autostash.
    finish: [
      isTrueMerge ? 'merge --continue' : `merge --ff-only ${autostash ? '--no-autostash ' : ''}${abbreviated(to)}`,
    ],
  }
}

function pickExits(repository: Repository, state: HalfDone): Exits {
  const { command, to } = state
  const isPending = isPicking(repository)
  const goesOn = isPending || hasGitFile(repository, 'sequencer')
  return {
    back: [
      ...undoCommits(repository, state, 'sequencer', readGitFile(repository, 'sequencer/head')),
      `${command} --quit`,
    ],
    finish: [
      ...(isPending ? [] : [`merge --ff-only ${abbreviated(to)}`]),
      ...(goesOn ? [`${command} --continue`] : []),
    ],
  }
}

/** Also takes back the commits that the same run made before the refused one, but none that the user had a hand in. */
function undoCommits(repository: Repository, state: HalfDone, folder: string, start: string | undefined): string[] {
  const head = resolveCommit(repository, 'HEAD')
  const isUntouched = !state.isResumed && readGitFile(repository, `${folder}/abort-safety`) === head
  const id = isUntouched && start && resolveCommit(repository, start)
  if (!id || id === head) return undoCheckout(repository, state)
  return [`read-tree -m -u ${abbreviated(state.to)} ${abbreviated(id)}`, `reset --soft ${abbreviated(id)}`]
}

function rebaseExits(repository: Repository, { ref, to }: HalfDone): Exits {
  const folder = rebaseFolder(repository)
  const rebased = readGitFile(repository, 'rebase-merge/head-name')
  if (rebased && rebased !== ref) return stackedExits(repository)
  // A fast-forward leaves no folder, or one that holds only the autostash.
  const quit = folder ? ['rebase --quit'] : []
  const autostash = folder && readGitFile(repository, `${folder}/autostash`)
  const branch = shellQuote(branchOf(ref) ?? ref)
  return {
    back: [...quit, `switch ${branch}`, ...unstash(autostash, '--index')],
    finish: rebased
      ? ['rebase --continue']
      : [...quit, `switch -C ${branch} ${abbreviated(to)}`, ...unstash(autostash)],
  }
}

/** With --update-refs, git moves the other branches last: the rebased one has moved, and the autostash is applied. */
function stackedExits(repository: Repository): Exits {
  const start = abbreviated(readGitFile(repository, 'rebase-merge/orig-head') ?? 'ORIG_HEAD')
  const [rewind, advance]: [string[], string[]] = [[], []]
  const listed = splitLines(readGitFile(repository, 'rebase-merge/update-refs'))
  while (listed.length > 0) {
    const [ref = '', before = '', after = ''] = listed.splice(0, 3)
    const moveTo = (id: string): string[] =>
      isZeroId(id) || resolveCommit(repository, ref) === id ? [] : [`update-ref ${shellQuote(ref)} ${abbreviated(id)}`]
    rewind.push(...moveTo(before))
    advance.push(...moveTo(after))
  }
  // An autostash that conflicts stays on the stash list, and leaves its markers in the files.
  const conflicted = git(repository, ['ls-files', '--unmerged']) ? resolveCommit(repository, 'refs/stash') : undefined
  const back = conflicted
    ? ['rebase --abort', ...unstash(conflicted, '--index')]
    : ['rebase --quit', `rebase --autostash --no-update-refs --onto ${start} HEAD`]
  return { back: [...back, ...rewind], finish: ['rebase --quit', ...advance] }
}
