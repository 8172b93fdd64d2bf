import { isSandboxBranch } from '../policy/branches.js'
import { workTreeTargetMatcher } from '../policy/linked-targets.js'
import type { StepFacts } from './losses.js'
import { type BytePath, toText } from './paths.js'
import type { CommitSummary } from './ref-changes.js'
import type { Snapshot } from './snapshot.js'
import type { StepEnd } from './steps.js'

export type CommitOnBranch = CommitSummary & { branch: string }

const branchIn = ({ repositories }: Snapshot): string => toText(repositories.get('')?.branch ?? 'HEAD')

/**
 * The forbidden targets that a step changed. Going back to what a commit holds, as a stash or a checkout does, changes
 * no rule. Neither does committing the user's edit, or taking it out of a stash.
 */
export function changedTargets(
  { store: { policy, repository }, comparison, own }: StepFacts,
  commits: CommitOnBranch[],
  unstashed: Set<BytePath>,
): StepEnd['forbidden'] {
  const { before, after, files } = comparison
  const branch = branchIn(after)
  const isSandbox = (name: string): boolean => isSandboxBranch(policy, name)
  const edited = files.filter(({ path, isClean }) => !isClean && !unstashed.has(path)).map(({ path }) => path)
  // Git takes uncommitted edits along to another branch.
  const hasLeftSandbox = branchIn(before) !== branch && isSandbox(branchIn(before)) && !isSandbox(branch)
  const carried = hasLeftSandbox
    ? [...own.files.keys(), ...own.edits.keys()].filter((path) => isEdited(after, path))
    : []
  const changed = new Set(files.map(({ path }) => path))
  const committed = commits
    .filter(({ parents }) => parents.length < 2)
    .flatMap(({ files, branch }) => [...files.keys()].map((path) => ({ path, branch })))
    .filter((commit) => isSandbox(commit.branch) || (commit.branch === branch && changed.has(commit.path)))
  const isForbidden = workTreeTargetMatcher(repository, policy, false)
  const all = [...[...edited, ...carried].map((path) => ({ path, branch })), ...committed]
  const once = new Map(all.map((change) => [`${change.branch} ${change.path}`, change]))
  return [...once.values()]
    .filter(({ path }) => isForbidden(toText(path)))
    .map((change) => ({ ...change, sandbox: isSandbox(change.branch) }))
}

function isEdited({ files }: Snapshot, path: BytePath): boolean {
  const file = files.get(path)
  return file?.now?.id !== file?.base?.id
}
