import { branchOf } from '../git/refs.js'
import { isSandboxBranch } from '../policy/branches.js'
import { workTreeTargetMatcher } from '../policy/linked-targets.js'
import { redactAndCut } from '../text/redact.js'
import { compare, uncommittedChanges } from './compare.js'
import type { StepFacts } from './losses.js'
import { findLosses, noLosses } from './losses.js'
import { movedOut } from './moved-out.js'
import { readOwnWork } from './own-work.js'
import { type BytePath, toText } from './paths.js'
import type { CommitSummary } from './ref-changes.js'
import { type RefChanges, refChanges } from './ref-changes.js'
import { isRemote, NO_REFS } from './refs.js'
import type { Snapshot } from './snapshot.js'
import type { StepEnd, StepStart } from './steps.js'
import type { SnapshotStore } from './store.js'
import type { Taken } from './take.js'

const SUBJECT_LIMIT = 100
const READING_MS = 2_000

export interface Outcome {
  end: StepEnd
  facts: StepFacts
  inherited: Set<BytePath>
}

/** What a step did, from the snapshots on each side of it. */
export function outcomeOf(store: SnapshotStore, step: StepStart, before: Snapshot, after: Taken): Outcome {
  const comparison = compare(before, after.snapshot)
  const refs = refChanges(store, before, after.snapshot)
  const own = readOwnWork(store, step.workTree, step.session)
  const isMovedOut = movedOut(step.command, after.snapshot)
  // An agent waits for the answer, and a person who lists steps wants it right.
  const hurryAt = Number.isFinite(store.deadline) ? Math.min(Date.now(), store.deadline) + READING_MS : store.deadline
  const isHurried = (): boolean => Date.now() > hurryAt
  const facts = { store, comparison, refs, own, isTargeted: step.isTargeted ?? false, isMovedOut, isHurried }
  // What an undo replaces is the damage.
  const { losses, inherited, unstashed } = step.kind === 'undo' ? noLosses() : findLosses(facts)
  const main = refs.find(({ folder }) => folder === '')
  const [old, now] = [(main?.before ?? NO_REFS).tips, (main?.after ?? NO_REFS).tips]
  const onlyIn = (tips: object, others: object): string[] => Object.keys(tips).filter((name) => !(name in others))
  const branches = (names: string[]): string[] => names.flatMap((name) => branchOf(toText(name)) ?? [])
  const deletedRemotely = /\bpush\b/.test(step.command) ? onlyIn(old, now).filter(isRemote) : []
  const remoteName = (name: string): string => toText(name).replace('refs/remotes/', '')
  // The commits that an undo gives a branch again are not new.
  const commits = main && step.kind !== 'undo' ? commitsOnBranches(main, after.snapshot) : []
  const end: StepEnd = {
    at: Date.now(),
    pages: after.pages,
    changed: uncommittedChanges(comparison).map(
      ({ path, before, after }) => (!before ? 'A' : after ? 'M' : 'D') + path,
    ),
    losses,
    commits: commits.map(({ id, branch, subject }) => ({
      id,
      branch,
      subject: redactAndCut(toText(subject), SUBJECT_LIMIT),
    })),
    branchesMade: branches(onlyIn(now, old)),
    branchesDeleted: branches(onlyIn(old, now)),
    pushes: [
      ...(main?.pushed ?? []).map(remoteName),
      ...deletedRemotely.map((name) => `${remoteName(name)} (deleted)`),
    ],
    forbidden: changedTargets(facts, commits, unstashed),
    returned: [],
  }
  return { end, facts, inherited }
}

/** Oldest first. Worktrees share their refs, and a commit on a branch that another has checked out is listed too. */
function commitsOnBranches({ commits, after }: RefChanges, snapshot: Snapshot): CommitOnBranch[] {
  const current = `refs/heads/${snapshot.repositories.get('')?.branch}`
  const names = [current, ...Object.keys(after.tips).filter((name) => !isRemote(name))]
  return commits.toReversed().flatMap((commit) => {
    const name = names.find((candidate) => after.tips[candidate] === commit.tip)
    return name ? [{ ...commit, branch: toText(branchOf(name) ?? name) }] : []
  })
}

type CommitOnBranch = CommitSummary & { branch: string }

const branchIn = ({ repositories }: Snapshot): string => toText(repositories.get('')?.branch ?? 'HEAD')

/**
 * The forbidden targets that a step changed. Going back to what a commit holds, as a stash or a checkout does, changes
 * no rule. Neither does committing the user's edit, or taking it out of a stash.
 */
function changedTargets(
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
