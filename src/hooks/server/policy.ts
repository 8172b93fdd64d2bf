import { branchOf, type Ref } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { tryGit } from '../../git/run.js'
import { type CommittedPolicy, policyAt } from '../../policy/committed.js'
import { defaultPolicy } from '../../policy/schema.js'

export interface ServerPolicy extends CommittedPolicy {
  defaultBranch: string
}

/** HEAD's branch. On a plain server HEAD often names one that was never pushed, and then main or master stands in. */
export function serverDefaultBranch(repository: Repository, branches: readonly Ref[]): string {
  const head = branchOf(tryGit(repository, ['symbolic-ref', '-q', 'HEAD']) ?? '') ?? 'main'
  return [head, 'main', 'master'].find((name) => branches.some((ref) => branchOf(ref.name) === name)) ?? head
}

/** The default branch's policy, which says which branches are protected. */
export async function serverPolicy(repository: Repository, branches: readonly Ref[]): Promise<ServerPolicy> {
  const defaultBranch = serverDefaultBranch(repository, branches)
  const tip = branches.find((ref) => branchOf(ref.name) === defaultBranch)
  const found = tip && (await policyAt(repository, tip.id, defaultBranch))
  if (found?.committed) return { ...found, defaultBranch }
  const policy = defaultPolicy(defaultBranch)
  return { policy, source: 'the built-in defaults', committed: false, warnings: found?.warnings ?? [], defaultBranch }
}
