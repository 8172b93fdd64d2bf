import { dirname } from 'node:path'
import { pathWithin } from '../../fs/files.js'
import { ignoresCase } from '../../git/config.js'
import { currentBranch } from '../../git/refs.js'
import { isSandboxBranch, sandboxBranchName } from '../../policy/branches.js'
import { workTreeTargetMatcher } from '../../policy/linked-targets.js'
import type { Policy } from '../../policy/schema.js'
import { hasRuntime } from '../../state/installation.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { Invocation } from '../shell/host.js'
import { statsOf, upwardsFrom } from './disk.js'
import type { RepositoryModel } from './git/repository-model.js'
import { isBuildOutput } from './only-copy.js'
import type { World } from './world.js'

/** Blocks a change to any of these real paths that is a forbidden target, unless its work tree is on a sandbox branch. */
export function guardForbiddenTargets(world: World, call: Invocation, paths: readonly string[]): void {
  const byOwner = new Map<RepositoryModel, string[]>()
  for (const path of paths) {
    for (const owner of ownersOf(world, path)) if (!byOwner.get(owner)?.push(path)) byOwner.set(owner, [path])
  }
  for (const [owner, owned] of byOwner) world.withPolicyOf(owner, (policy) => guard(world, call, owner, policy, owned))
}

/** A worktree has a branch of its own, even where it lies inside another. A submodule is also part of its parent. */
function ownersOf(world: World, path: string): RepositoryModel[] {
  const { newRepositories } = world.disk
  if (newRepositories.size > 0 && [...upwardsFrom(path)].some((folder) => newRepositories.has(folder))) return []
  const holder = world.repositoryAt(dirname(path))
  if (holder && world.isProject(holder)) return [holder]
  const located = holder?.locate()
  const project = world.project?.workTree ? world.repositoryAt(world.project.cwd) : undefined
  return [project, located && hasRuntime(located) ? holder : undefined].flatMap((owner) => owner ?? [])
}

function guard(world: World, call: Invocation, owner: RepositoryModel, policy: Policy, paths: string[]): void {
  const repository = owner.root === world.project?.cwd ? world.project : owner.locate()
  if (!repository) return
  const inner = (path: string): string => pathWithin(owner.root, path) ?? ''
  const matching = (candidates: string[], ignoreCase: boolean): string[] => {
    const matches = workTreeTargetMatcher(repository, policy, ignoreCase)
    return candidates.filter(
      (path) => matches(inner(path)) || (matches(`${inner(path)}/`) && statsOf(path)?.isDirectory()),
    )
  }
  const loosely = matching(paths.filter(inner), true)
  const exactly = matching(loosely, false)
  // Git is asked only about a path that differs from a pattern in case alone.
  const matched = exactly.length < loosely.length && ignoresCase(owner.place) ? loosely : exactly
  const targets = matched.filter((path) => !isBuildOutput(world, path))
  if (targets.length === 0) return
  const possible = owner.refs.possibleBranches()
  // In a rebase HEAD is detached, yet the work is still the branch's.
  const branches = possible.length > 0 || owner.refs.isSwitched() ? possible : [currentBranch(repository) ?? []].flat()
  const branch = branches.find((name) => !isSandboxBranch(policy, name))
  if (branches.length > 0 && branch === undefined) return
  const sandbox = sandboxBranchName(policy, `edit-${Date.now().toString(36).slice(-4)}`)
  for (const path of targets) {
    world.stop(call, {
      verdict: 'block',
      rule: 'forbidden-target',
      loss: `${inner(path)} may change only on a sandbox branch, and this is ${branch ?? 'a detached HEAD'}.`,
      safer: sandbox && `${world.gitIn(owner)} switch -c ${shellQuote(sandbox)}`,
      target: world.nameOf(path),
      stakes: { [`forbidden-target:${path}`]: 1 },
    })
  }
}
