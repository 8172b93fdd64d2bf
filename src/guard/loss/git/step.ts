import { dirname, relative } from 'node:path'
import { pathWithin } from '../../../fs/files.js'
import { branchOf } from '../../../git/refs.js'
import type { GuardRuleId } from '../../../policy/guard-rules.js'
import { shellQuote } from '../../../text/shell-quote.js'
import { plural } from '../../../text/words.js'
import type { GitCall } from '../../effects.js'
import type { Follow, Invocation } from '../../shell/host.js'
import { isKnown, shown } from '../../shell/values.js'
import { hasWildcards, wildcardMatcher } from '../../shell/wildcards.js'
import type { Options } from '../../vocabulary/options.js'
import { followed, unfollowed, upwardsFrom } from '../disk.js'
import type { World } from '../world.js'
import { hasLanded } from './landed.js'
import type { Tip } from './refs.js'
import type { RepositoryModel } from './repository-model.js'

/** One git command, wherever it runs. */
export interface GitStep {
  world: World
  call: Invocation
  git: GitCall
  options: Options
  /** After `-C`. */
  cwd: string
  /** Undefined where there is none, or none that we can see. */
  repository: RepositoryModel | undefined
  follow: Follow
}

/** One git command in a repository that we can look at. */
export interface LocalStep extends GitStep {
  repository: RepositoryModel
}

/** Matches absolute paths as git does. With no pathspec everything matches, and so it does with one that is unknown. */
export function pathspecMatcher(
  { repository, cwd }: LocalStep,
  pathspecs: readonly string[],
): (path: string) => boolean {
  const read = pathspecs.map((pathspec) => {
    const [, magic = '', pattern = ''] = pathspec.match(/^(?::(\([^)]*\)|[/!^]*):?)?(.*)$/s) ?? []
    const base = /top|\//.test(magic) || pathWithin(repository.root, cwd) === undefined ? repository.root : cwd
    const named = unfollowed(base, pattern || '.')
    const isWild = hasWildcards(pattern) && !magic.includes('literal')
    // Only what was typed is a pattern: the folder that we are in may have brackets in its name.
    const anchor = [...upwardsFrom(base)].find((folder) => pathWithin(folder, named) !== undefined) ?? base
    const fits = wildcardMatcher(relative(anchor, named), magic.includes('icase'))
    const fitsAbove = (path: string): boolean =>
      pathWithin(anchor, path) !== undefined && [...upwardsFrom(relative(anchor, path))].some(fits)
    const excludes = /exclude|[!^]/.test(magic)
    const matches = (path: string): boolean =>
      isKnown(named) ? path === named || path.startsWith(`${named}/`) || (isWild && fitsAbove(path)) : !excludes
    return { excludes, matches }
  })
  const included = read.filter(({ excludes }) => !excludes)
  return (path) =>
    (included.length === 0 || included.some(({ matches }) => matches(path))) &&
    !read.some(({ excludes, matches }) => excludes && matches(path))
}

/** Moves or deletes a ref, and stops the step if that leaves commits that nothing reaches. */
export function moveRef(step: LocalStep, name: string, to: Tip | undefined, rule: GuardRuleId): void {
  const { refs } = step.repository
  const before = refs.get(name)
  refs.set(name, to, before ? undefined : step.call.condition)
  if (before) guardCommits(step, name, before, rule)
}

export function guardCommits({ world, call, repository }: LocalStep, name: string, tip: Tip, rule: GuardRuleId): void {
  const commits = repository.refs.stranded(tip)
  if (commits.every((id) => world.ownWork().commits.has(id))) return
  if (tip.drafts.length === 0 && tip.ids.every((id) => hasLanded(world, repository, id))) return
  const short = shown(branchOf(name) ?? name.replace(/^refs\/\w+\//, ''))
  const [id = short] = tip.ids
  const backup = repository.refs.get(`refs/heads/backup-${short}`)
    ? `backup-${short}-${id.slice(0, 7)}`
    : `backup-${short}`
  const isAmbiguous = name.startsWith('refs/heads/') && repository.refs.get(`refs/tags/${short}`)
  world.stop(call, {
    verdict: 'needs-confirm',
    rule,
    loss: `This would strand ${plural(commits.length, 'commit')} of ${short} that no other branch, tag or remote holds.`,
    lost: { kind: 'commits', repository: repository.root, ids: commits },
    safer: `${world.gitIn(repository)} branch ${shellQuote(backup)} ${shellQuote(isAmbiguous ? name : short)}`,
    target: rule === 'delete-unmerged-branch' ? short : undefined,
    stakes: Object.fromEntries(commits.map((id) => [`commit:${id}`, 1])),
  })
}

/** Where a git command runs, after its `-C` options. */
export function folderOf(call: Invocation, git: GitCall): string {
  return git.folders.reduce(followed, followed(call.cwd, '.'))
}

/** The folder that holds the `.git` which `--git-dir` names. */
export function workTreeOf(cwd: string, { gitDir, workTree }: GitCall): string {
  if (workTree !== undefined) return followed(cwd, workTree)
  return gitDir?.match(/(^|\/)\.git\/?$/) ? dirname(followed(cwd, gitDir)) : cwd
}
