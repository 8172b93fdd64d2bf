import { join } from 'node:path'
import { splitLines } from '../../../git/run.js'
import { shellQuote } from '../../../text/shell-quote.js'
import { isKnown } from '../../shell/values.js'
import { followed, statsOf } from '../disk.js'
import { commandToSave, lostWorkStop, wholeFiles } from '../lost-work.js'
import { isBuildOutput, isOnlyCopy } from '../only-copy.js'
import { survey } from '../survey.js'
import { type GitStep, guardCommits, type LocalStep, pathspecMatcher } from './step.js'

// Linked worktrees and submodules, whose uncommitted work the outer repository's status does not show.

export function worktree(step: LocalStep): void {
  const { world, options, cwd, call } = step
  const [action, typed = '', start = 'HEAD'] = options.operands
  const path = followed(cwd, typed)
  const branch = options.value('b') ?? options.value('B')
  if (action === 'add') world.disk.newRepositories.add(path)
  if (action === 'add' && branch)
    step.follow({ kind: 'run', argv: ['git', 'branch', ...(options.has('B') ? ['-f'] : []), branch, start], cwd })
  if (action !== 'remove') return
  if (isKnown(path)) removeWorktree(step, path, typed)
  else if (options.has('force')) world.unknownTarget(call, 'which worktree would be removed')
}

function removeWorktree(step: LocalStep, path: string, typed: string): void {
  const entries = step.repository.ask(['worktree', 'list', '--porcelain'])
  const listed = [...entries.matchAll(/^worktree (.*)(?:\nHEAD (\w+)\ndetached)?/gm)]
  // A worktree may be named by the end of its path.
  const [, root = path, detachedAt] =
    listed.find(([, known]) => known === path) ?? listed.find(([, known]) => known?.endsWith(`/${typed}`)) ?? []
  if (step.options.has('force')) discardWorkTree(step, root)
  discardIgnored(step, root)
  if (detachedAt) guardCommits(step, detachedAt.slice(0, 12), { ids: [detachedAt], drafts: [] }, 'strand-commits')
}

/** Judges dropping everything uncommitted in a linked worktree or a submodule. */
function discardWorkTree({ world, call }: GitStep, root: string, keepsUntracked = false): void {
  const found = world.repositoryAt(root)
  const inner = found?.root === root ? found : undefined
  const changed = inner?.work.changes().filter(([, change]) => !(keepsUntracked && change.untracked)) ?? []
  const written = [...world.disk.written.keys()].filter(
    (path) => world.disk.newRepositories.has(root) && path.startsWith(`${root}/`),
  )
  const paths = changed.map(([path]) => path).filter((path) => !statsOf(path)?.isFile() || isOnlyCopy(world, path))
  const lost = inner ? inner.work.measure(paths, 'all') : wholeFiles(written)
  if (lost.length === 0) return
  const name = world.nameOf(root)
  const safer = inner ? commandToSave(world, inner, lost) : `git -C ${shellQuote(name)} stash push --include-untracked`
  world.stop(call, lostWorkStop(world, 'discard-uncommitted', lost, safer, name))
}

/** Git removes a worktree's ignored files with it, even unforced. */
function discardIgnored({ world, call }: GitStep, root: string): void {
  const inner = world.repositoryAt(root)
  if (inner?.root !== root) return
  const ignored = inner.work.ignoredEntries().filter((path) => !isBuildOutput(world, path) && !world.disk.isGone(path))
  const { lost } = survey(world, ignored)
  if (lost.length > 0)
    world.stop(
      call,
      lostWorkStop(world, 'discard-uncommitted', lost, commandToSave(world, inner, lost), world.nameOf(root)),
    )
}

function submoduleRoots(step: LocalStep, pathspecs: readonly string[]): string[] {
  const { repository } = step
  if (!statsOf(join(repository.root, '.gitmodules'))) return []
  const declared = repository.tryAsk(['config', '-z', '--file', '.gitmodules', '--get-regexp', '\\.path$'])
  return splitLines(declared, '\0')
    .map((entry) => join(repository.root, entry.slice(entry.indexOf('\n') + 1)))
    .filter((root) => statsOf(join(root, '.git')))
    .filter(pathspecMatcher(step, pathspecs))
}

export function discardSubmodules(step: LocalStep, pathspecs: readonly string[], keepsUntracked: boolean): void {
  for (const root of submoduleRoots(step, pathspecs)) discardWorkTree(step, root, keepsUntracked)
}

/** Whether a command that writes files over the work tree does so in submodules too. */
export function entersSubmodules({ git, repository }: LocalStep): boolean {
  if (!/^(reset|checkout|switch|restore|read-tree)$/.test(git.subcommand)) return false
  const flag = git.args.findLast((arg) => /^--(no-)?recu/.test(arg))
  if (flag) return !/^--no-|=(no|false)$/.test(flag)
  return /^(true|yes|on|1)$/i.test(git.config['submodule.recurse'] ?? repository.setting('submodule.recurse') ?? '')
}

export function submodule(step: LocalStep): void {
  const { options, git, follow } = step
  const [action, ...operands] = options.operands
  if (action === 'foreach') {
    const words = git.args.slice(git.args.indexOf('foreach') + 1)
    const text = words.slice(words.findIndex((word) => !word.startsWith('-'))).join(' ')
    for (const cwd of submoduleRoots(step, [])) follow({ kind: 'script', text, cwd })
  } else if (options.has('force') && (action === 'deinit' || action === 'update')) {
    discardSubmodules(step, operands, action === 'update')
  }
}
