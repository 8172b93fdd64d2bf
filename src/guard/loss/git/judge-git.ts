import { basename } from 'node:path'
import type { GitCall } from '../../effects.js'
import type { Follow, Invocation } from '../../shell/host.js'
import { isKnown, shown, UNKNOWN } from '../../shell/values.js'
import { gitOptions, isFollowedSubcommand, newRepositoryOf } from '../../vocabulary/git.js'
import type { Options } from '../../vocabulary/options.js'
import { byName } from '../../vocabulary/table.js'
import { followed, isBareRepository, statsOf, upwardsFrom } from '../disk.js'
import type { World } from '../world.js'
import { branch, expireReflogs, fetch, refsCommand, rewriteHistory, tag, updateRef } from './branches.js'
import { config, remote, symbolicRef } from './bypass.js'
import { checkout, restore } from './checkout.js'
import { clean, move, remove } from './cleaning.js'
import { abandon } from './conflicts.js'
import { apply, discard } from './discarding.js'
import { submodule, worktree } from './inner-trees.js'
import { push } from './push.js'
import { RepositoryModel } from './repository-model.js'
import { reset } from './reset.js'
import { add, commit, merge, stash } from './saving.js'
import { folderOf, type GitStep, type LocalStep, workTreeOf } from './step.js'

/** These are judged even where we cannot see the repository. */
const ANYWHERE = byName<(step: GitStep) => void>({
  push,
  config,
  'reflog gc maintenance': expireReflogs,
  'filter-branch filter-repo': rewriteHistory,
  'init clone'({ world, git, cwd }) {
    const path = followed(cwd, newRepositoryOf(git))
    if (world.repositoryAt(path)?.root !== path) world.disk.newRepositories.add(path)
    if (isKnown(path)) world.disk.madeAfresh.add(path)
  },
  rebase({ options, follow, cwd }) {
    for (const text of options.values('exec')) follow({ kind: 'script', text, cwd })
  },
  bisect({ git: { args }, follow, cwd }) {
    if (args[0] === 'run') follow({ kind: 'run', argv: args.slice(1), cwd })
  },
})

const LOCAL = byName<(step: LocalStep) => void>({
  add,
  apply,
  commit,
  merge: (step) => (step.options.has('abort') ? abandon(step) : merge(step)),
  'cherry-pick revert': abandon,
  stash,
  reset,
  restore,
  clean,
  branch,
  tag,
  worktree,
  submodule,
  remote,
  // Rebasing onto a branch takes in its commits, as merging it does.
  rebase: (step) => (step.options.operands.length === 1 && !step.options.has('onto') ? merge(step) : abandon(step)),
  'checkout switch': checkout,
  'fetch pull': fetch,
  rm: remove,
  mv: move,
  'update-ref': updateRef,
  refs: refsCommand,
  'symbolic-ref': symbolicRef,
  'read-tree'(step) {
    const { has, operands } = step.options
    if (has('u') && has('reset') && !has('dry-run'))
      discard(step, { staged: true, source: step.repository.refs.resolve(operands[0] ?? 'HEAD') })
  },
  'checkout-index'(step) {
    const { has, operands } = step.options
    if (has('force') && !has('prefix')) discard(step, { staged: false, pathspecs: has('all') ? ['.'] : operands })
  },
})

/** The forms that would discard work if there were any. */
const DISCARDS = byName<(options: Options) => boolean>({
  reset: ({ has }) => has('hard'),
  clean: ({ has }) => has('force') && !has('dry-run'),
  'checkout switch': ({ has, operands, dashesAt }) =>
    has('force', 'discard-changes', 'B') || dashesAt !== undefined || operands.includes('.'),
  restore: ({ has }) => has('worktree') || !has('staged'),
  branch: ({ has }) => has('D', 'force', 'M'),
  stash: ({ operands }) => /^(drop|clear)$/.test(operands[0] ?? ''),
  'rm worktree': ({ has }) => has('force'),
  'update-ref': () => true,
  refs: ({ operands }) => /^(delete|update)$/.test(operands[0] ?? ''),
})

/** The repository that a git command reaches: undefined where there is none yet, and `UNKNOWN` out of sight. */
export function repositoryOf(
  world: World,
  call: Invocation,
  git: GitCall,
): RepositoryModel | undefined | typeof UNKNOWN {
  const cwd = folderOf(call, git)
  const root = workTreeOf(cwd, git)
  const gitDir = git.gitDir === undefined ? undefined : followed(cwd, git.gitDir)
  if (call.elsewhere || !isKnown(root) || !isKnown(gitDir ?? '')) return UNKNOWN
  if (gitDir !== undefined && gitDir !== `${root}/.git`)
    return statsOf(root) ? new RepositoryModel(root, world.deadline, gitDir) : UNKNOWN
  if (isBareRepository(root) && basename(root) !== '.git') return new RepositoryModel(root, world.deadline, root)
  const found = world.disk.isFolder(root) ? world.repositoryAt(root) : undefined
  const nearest = [...upwardsFrom(root)].find(
    (folder) => folder === found?.root || world.disk.newRepositories.has(folder),
  )
  return nearest === found?.root ? found : undefined
}

export function judgeGit(world: World, call: Invocation, git: GitCall, follow: Follow): void {
  const found = repositoryOf(world, call, git)
  const repository = found === UNKNOWN ? undefined : found
  const step: GitStep = { world, call, git, options: gitOptions(git), cwd: folderOf(call, git), repository, follow }
  if (!isFollowedSubcommand(git.subcommand)) {
    expandAlias(step)
    return
  }
  if (repository && !/^(add|commit)$/.test(git.subcommand)) repository.squashed = undefined
  ANYWHERE.get(git.subcommand)?.(step)
  if (repository) LOCAL.get(git.subcommand)?.({ ...step, repository })
  else if (found === UNKNOWN && call.elsewhere !== 'disposable' && DISCARDS.get(git.subcommand)?.(step.options)) {
    world.unknownTarget(call, `which repository git ${git.subcommand} would run in`)
  }
}

function expandAlias({ world, git, repository, follow, cwd }: GitStep): void {
  const key = `alias.${git.subcommand.toLowerCase()}`
  const holder = repository ?? world.repositoryAt(world.cwd) ?? new RepositoryModel('/', world.deadline)
  const alias = git.config[key] ?? holder.setting(key)
  if (alias === undefined) {
    world.unread.add(shown(`git ${git.subcommand}`))
    return
  }
  const args = ['git', ...git.args]
  // Git splits a plain alias at spaces outside quotes, and gives no other character a meaning.
  const words = (alias.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  )
  if (alias.startsWith('!'))
    follow({
      kind: 'script',
      text: `${alias.slice(1)}${git.args.length > 0 ? ' "$@"' : ''}`,
      args,
      cwd: repository?.root ?? cwd,
    })
  else follow({ kind: 'run', argv: ['git', ...git.globals, ...words, ...git.args] })
}
