import { branchOf } from '../../../git/refs.js'
import type { Invocation } from '../../shell/host.js'
import { isKnown, linesOf, UNKNOWN } from '../../shell/values.js'
import { readGitCall } from '../../vocabulary/git.js'
import { statsOf } from '../disk.js'
import type { World } from '../world.js'
import { repositoryOf } from './judge-git.js'
import type { RepositoryModel } from './repository-model.js'
import { folderOf } from './step.js'
import { workPatchOf } from './work-patch.js'

/**
 * The questions whose answer a later step may use, as in `git branch --merged | xargs git branch -D`. We ask git the
 * same for ourselves, but only with options listed here: none of them writes a file or starts a program.
 */
const QUESTIONS: Record<
  string,
  { options: RegExp; asked?: (args: readonly string[], repository: RepositoryModel) => string[] | undefined }
> = {
  'rev-parse': {
    options:
      /^(--(show-toplevel|abbrev-ref|short|verify|quiet|symbolic-full-name|(absolute-)?git-(common-)?dir|git-path|path-format)|-q)$/,
  },
  'merge-base': { options: /^--(fork-point|all)$/ },
  'ls-files': {
    options: /^(-[zomdci]+|--(others|modified|deleted|cached|ignored|exclude-standard|directory|full-name))$/,
  },
  'for-each-ref': { options: /^--(format|sort|count|(no-)?merged|(no-)?contains)$/ },
  branch: {
    options: /^(-[arvl]+|--(list|all|remotes|format|sort|no-color|(no-)?merged|(no-)?contains))$/,
    asked: (args) => ['branch', '--list', '--no-column', ...args],
  },
  tag: { options: /^(-l|--(list|sort))$/, asked: (args) => ['tag', '--list', '--no-column', ...args] },
  status: { options: /^(-[sz]|--(porcelain|short))$/, asked: (args) => ['status', '--ignore-submodules=all', ...args] },
  diff: {
    options: /^(-[zp]|-U\d+|--(name-only|cached|staged|diff-filter|relative|binary|no-color))$/,
    asked: changedNames,
  },
}

/** The plumbing, since `git diff` may rewrite the index. */
function changedNames(args: readonly string[], { refs }: RepositoryModel): string[] | undefined {
  const end = args.includes('--') ? args.indexOf('--') : undefined
  const revisions = args
    .slice(0, end)
    .filter((arg) => !arg.startsWith('-') && (/[^./]\.\.|\.\.[^./]/.test(arg) || refs.resolve(arg)))
  if (revisions.length > 1 || revisions[0]?.includes('..')) return undefined
  const staged = args.some((arg) => /^--(cached|staged)$/.test(arg))
  const rest = args.filter((arg) => !/^(-p|-U\d+|--(cached|staged|binary))$/.test(arg))
  const command = staged ? ['diff-index', '--cached'] : [revisions.length > 0 ? 'diff-index' : 'diff-files']
  const base = staged && revisions.length === 0 ? ['HEAD'] : []
  return [...command, '--name-only', '--ignore-submodules=all', ...base, ...rest]
}

export function printedByGit(world: World, call: Invocation): string {
  const git = readGitCall(call.args, call.env)
  const { subcommand, args } = git
  const repository = repositoryOf(world, call, git)
  if (repository === UNKNOWN || !repository || !args.every(isKnown)) return UNKNOWN
  const asksForBranch = /^(branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref (-q )?--short (-q )?HEAD)$/
  if (asksForBranch.test([subcommand, ...args].join(' '))) return `${branchOf(repository.refs.head) ?? 'HEAD'}\n`
  const question = Object.hasOwn(QUESTIONS, subcommand) ? QUESTIONS[subcommand] : undefined
  const isListed = (arg: string): boolean =>
    !arg.startsWith('-') || arg === '--' || Boolean(question?.options.test(arg.replace(/=.*/s, '')))
  // A signature in a format would have git start gpg.
  if (!question || !args.every(isListed) || args.join().includes('signature')) return UNKNOWN
  const cwd = folderOf(call, git)
  const asked = question.asked ? question.asked(args, repository) : [subcommand, ...args]
  const answer = asked && statsOf(cwd) && repository.tryAsk(asked, cwd)
  if (answer === undefined) return UNKNOWN
  return subcommand === 'diff' && !args.includes('--name-only') ? workPatchOf(linesOf(answer)) : `${answer}\n`
}
