import { join, resolve } from 'node:path'
import { fewPaths } from '../../git/history.js'
import { findRepository, type Repository } from '../../git/repository.js'
import { ELSEWHERE } from '../../git/worktrees.js'
import type { RemedyContext } from '../../rules/rule.js'
import { printable } from '../../text/printable.js'
import { redact } from '../../text/redact.js'
import { shellQuote } from '../../text/shell-quote.js'
import { type CallingGit, shellFolder, startedBy } from '../calling-git.js'
import type { GitHookCall } from '../hook.js'

const LONGEST_REPEATED = 100
const PATHS_NAMED = 8
// These start another git command to do their own work, so they are what the user would repeat.
const DELEGATES = new Set(['pull', 'cherry-pick', 'revert', 'worktree'])

/** The command that was refused, and how to spell others so that they work where it was typed. */
export interface RefusedCommand extends Omit<RemedyContext, 'staged'> {
  /** As the user gave it. Undefined where the process list cannot be read. */
  typed: CallingGit | undefined
  /** The same again, without its `git`, if that can be shown whole and safely. Otherwise no step. */
  again: string[]
}

export function refusedCommand({ repository, caller }: GitHookCall): RefusedCommand {
  const outer = caller ? startedBy(caller) : []
  const typed = outer[0] && DELEGATES.has(outer[0].command) ? outer[0] : caller
  const ranIn = resolve(join(repository.cwd, process.env.GIT_PREFIX ?? ''))
  const typedIn = (caller && shellFolder(outer.at(-1) ?? caller)) ?? ranIn
  const gitDirOf = (folder: string): string | undefined => findRepository(folder, { env: ELSEWHERE })?.gitDir
  const isRedirected = ({ options }: CallingGit): boolean =>
    options.some((option) => /^(-C|--git-dir|--work-tree)/.test(option))
  // A command that git starts runs in the root, whatever subfolder the user stands in.
  const isNearby = typedIn === ranIn || (outer.length > 0 && gitDirOf(typedIn) === repository.gitDir)
  const isHere = caller && isNearby && ![caller, ...outer].some(isRedirected)
  const location = isHere
    ? []
    : ['-C', ranIn, ...(gitDirOf(ranIn) === repository.gitDir ? [] : gitDirOptions(repository))]
  const inRoot = ranIn === repository.cwd && (!isHere || typedIn === ranIn)
  return {
    repository,
    typed,
    again: typed && outer[0]?.command !== 'rebase' ? repeated(typed) : [],
    git: ['git', ...location].map(shellQuote).join(' '),
    pathArguments: (paths) => pathspecs(paths, inRoot).map(shellQuote).join(' '),
  }
}

function gitDirOptions({ gitDir, workTree }: Repository): string[] {
  return ['--git-dir', gitDir, ...(workTree ? ['--work-tree', workTree] : [])]
}

/** A commit message that cannot be shown is left to the editor. */
function repeated({ command, args, exact }: CallingGit): string[] {
  const readsInput = (arg: string): boolean => ['-', '--file=-', '-F-', '--stdin'].includes(arg)
  if (!exact || command === 'receive-pack') return []
  return [args, ...(command === 'commit' ? [withoutMessage(args)] : [])]
    .filter((args) => !args.some(readsInput))
    .map((args) => [command, ...args].map(shellQuote).join(' '))
    .filter((typed) => typed.length <= LONGEST_REPEATED && printable(redact(typed)) === typed)
    .slice(0, 1)
}

function withoutMessage(args: readonly string[]): string[] {
  const kept: string[] = []
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? ''
    const [option, flags, value] = arg.match(/^(?:-([aeinqsv]*)[mF]|--(?:message|file)=?)(.*)$/s) ?? []
    if (!option) kept.push(arg)
    if (flags) kept.push(`-${flags}`)
    if (option && !value) index++
  }
  return kept
}

/** Arguments that cover these paths: the paths, else their top folders, else everything. */
export function pathspecs(paths: readonly string[], inRoot: boolean): string[] {
  const names = fewPaths(paths, PATHS_NAMED)
  const canBeTyped = names?.every((name) => printable(name) === name && !name.includes('\ufffd'))
  const pathspec = (name: string): string => {
    if (/^[-:!^]|[*?[\\]/.test(name)) return `:(top,literal)${name}`
    return inRoot ? name : `:/${name}`
  }
  return names && canBeTyped ? names.map(pathspec) : [':/']
}
