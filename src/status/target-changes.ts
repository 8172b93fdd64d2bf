import { diffTrees } from '../git/changes.js'
import { branchOf, listRefs, mergeBase } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { git } from '../git/run.js'
import { isSandboxBranch } from '../policy/branches.js'
import type { PolicyInForce } from '../policy/in-force.js'
import { workTreeTargetMatcher } from '../policy/linked-targets.js'
import type { RunSummary } from '../snapshots/report.js'

/** Forbidden targets that changed on one branch. Either the commits since `base` hold the change, or a step made it. */
export type TargetChange = { branch: string; sandbox: boolean; paths: string[] } & (
  | { base: string }
  | { snapshot: string }
)

export function targetChanges(
  repository: Repository,
  inForce: PolicyInForce,
  runs: readonly RunSummary[],
  since: number,
): TargetChange[] {
  const committed = onSandboxBranches(repository, inForce, since)
  const bySteps = new Map<string, TargetChange>()
  for (const { path, branch, sandbox, snapshot } of runs.flatMap(({ forbidden }) => forbidden)) {
    if (committed.some((change) => change.branch === branch && change.paths.includes(path))) continue
    const change = bySteps.get(snapshot) ?? { branch, sandbox, paths: [], snapshot }
    change.paths.push(path)
    bySteps.set(snapshot, change)
  }
  return [...bySteps.values(), ...committed]
}

// Read from git, since a program that is not wired commits there too.
function onSandboxBranches(repository: Repository, inForce: PolicyInForce, since: number): TargetChange[] {
  const { policy, defaultBranch } = inForce
  const target = defaultBranch.local ?? defaultBranch.upstream
  if (!target) return []
  const isTarget = workTreeTargetMatcher(repository, policy, false)
  const committedAt = (id: string): number => Number(git(repository, ['log', '-1', '--format=%ct', id])) * 1000
  return listRefs(repository, ['refs/heads']).flatMap(({ name, id }) => {
    const branch = branchOf(name) ?? name
    const base = isSandboxBranch(policy, branch) && committedAt(id) >= since && mergeBase(repository, target.id, id)
    if (!base) return []
    // A squash merge leaves the branch unmerged, and its content the same.
    const unmerged = new Set(diffTrees(repository, target.id, id, isTarget).map(({ path }) => path))
    const paths = diffTrees(repository, base, id, (path) => unmerged.has(path)).map(({ path }) => path)
    return paths.length > 0 ? [{ branch, sandbox: true, paths, base }] : []
  })
}
