import { UserError } from '../../errors.js'
import { mergeBases } from '../../git/history.js'
import { draftCommit, emptyCommit, indexTree } from '../../git/objects.js'
import { branchOf, currentBranch, isAncestor, requireCommit, resolveCommit } from '../../git/refs.js'
import { listRemotes } from '../../git/remotes.js'
import type { Repository } from '../../git/repository.js'
import { tryGit } from '../../git/run.js'
import { isSandboxBranch } from '../../policy/branches.js'
import type { PolicyInForce } from '../../policy/in-force.js'

export interface Range {
  base: string
  tip: string
}

export interface NamedBranch {
  name: string
  /** Where a remote's branch was named: that remote, and the remote-tracking ref. */
  remote?: string
  tracks?: string
}

export function stagedRange(repository: Repository): Range {
  if (!repository.workTree) throw new UserError('There is no work tree here, so nothing is staged. Name a branch.')
  const base = resolveCommit(repository, 'HEAD') ?? emptyCommit(repository)
  return { base, tip: draftCommit(repository, indexTree(repository), [base]) }
}

/** From where a branch left the one that it would go into: `into`, else this branch or the default one. */
export function branchRange(
  repository: Repository,
  { policy, defaultBranch }: PolicyInForce,
  name: string,
  into?: string,
): Range {
  const tip = requireCommit(repository, name)
  const here = currentBranch(repository)
  const targets = into
    ? [requireCommit(repository, into)]
    : [
        here && !isSandboxBranch(policy, here)
          ? resolveCommit(repository, `refs/heads/${here}`)
          : defaultBranch.local?.id,
        defaultBranch.local?.id,
        defaultBranch.upstream?.id,
      ].flatMap((id) => id ?? [])
  // What is already merged here may still be waiting for its push.
  const behind = targets.filter((target) => !isAncestor(repository, tip, target))
  if (behind.length === 0) return { base: tip, tip }
  const [base] = mergeBases(repository, tip, behind)
  // Where it is to replace unrelated history, all that differs is the change.
  const start = base ?? (into && behind[0])
  if (!start)
    throw new UserError(
      `"${name}" shares no history with this branch. Merge it with --no-commit, then approve --staged.`,
    )
  return { base: start, tip }
}

/** A name as `git switch` reads it: a branch that only one remote has stands for that remote's. */
export function revisionNamed(repository: Repository, name: string): string {
  if (resolveCommit(repository, name)) return name
  const [only, ...others] = listRemotes(repository)
    .map((remote) => `${remote.name}/${name}`)
    .filter((fetched) => resolveCommit(repository, `refs/remotes/${fetched}`))
  return only && others.length === 0 ? only : name
}

/** The local branch that can take a commit on top of this revision. */
export function branchAt(repository: Repository, revision: string): NamedBranch | undefined {
  const ref = tryGit(repository, ['rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', revision]) ?? ''
  const local = branchOf(ref)
  if (local !== undefined) return { name: local }
  const remote = listRemotes(repository).findLast(({ name }) => ref.startsWith(`refs/remotes/${name}/`))?.name
  if (remote === undefined) return undefined
  const name = ref.slice(`refs/remotes/${remote}/`.length)
  const own = resolveCommit(repository, `refs/heads/${name}`)
  return own && !isAncestor(repository, own, ref) ? undefined : { name, remote, tracks: ref }
}
