import { splitLines } from '../git/run.js'
import { type Comparison, type IndexChange, isSameEntries } from './compare.js'
import { askGit, placeOf } from './git.js'
import { hasObject } from './objects.js'
import type { BytePath } from './paths.js'
import { obstacleAbove, statsAt } from './paths.js'
import { refChanges } from './ref-changes.js'
import { allTips, idsOf, isRemote, NO_REFS, readRefs, STASH } from './refs.js'
import { GITLINK, type IndexEntry, repositoryOf, type Snapshot } from './snapshot.js'
import type { StepRecord } from './steps.js'
import type { SnapshotStore } from './store.js'

/** What an undo puts back into the repositories themselves. It only ever adds refs, and moves none. */
export interface GitPlan {
  /** Nested ones that were removed whole. */
  repositories: { folder: BytePath; head: string; branch: string | null }[]
  index: { folder: BytePath; path: BytePath; entries: IndexEntry[] }[]
  merges: { folder: BytePath; files: Record<string, string> }[]
  branches: { folder: BytePath; name: string; id: string }[]
  /** Oldest first. */
  stashes: { folder: BytePath; message: string; id: string }[]
}

export const NO_GIT_PLAN: GitPlan = { repositories: [], index: [], merges: [], branches: [], stashes: [] }

export function planGitState(
  store: SnapshotStore,
  step: StepRecord,
  { before, after, index }: Comparison,
  present: Snapshot,
): GitPlan & { left: Left[]; back: string[] } {
  const plan: ReturnType<typeof planGitState> = { ...structuredClone(NO_GIT_PLAN), left: [], back: [] }
  for (const [folder, { head, merge }] of before.repositories) {
    const now = present.repositories.get(folder)
    if (!now) continue
    const changes = index.filter(({ path }) => repositoryOf(path, before) === folder)
    const staged = changes.length > 0 ? readIndex(present.workTree, folder) : new Map<BytePath, IndexEntry[]>()
    const leftBefore = plan.left.length
    for (const change of changes) {
      const entries = staged.get(change.path) ?? []
      const reason = whyNotStaged(store, change, entries)
      if (isSameEntries(entries, change.before)) plan.back.push(...change.before.map(({ id }) => id))
      else if (reason) plan.left.push({ path: change.path, reason })
      else plan.index.push({ folder, path: change.path, entries: change.before })
    }
    const wasAborted = !after.repositories.get(folder)?.merge && !now.merge && now.head === head
    if (merge && wasAborted && plan.left.length === leftBefore) plan.merges.push({ folder, files: merge })
  }
  for (const { folder, before: old, after: later, stranded } of refChanges(store, before, after)) {
    if (!present.repositories.has(folder)) {
      const { head, branch = null } = before.repositories.get(folder) ?? {}
      if (stranded.length === 0) continue
      const isAllSaved = old.unsaved.length === 0 && !Object.keys(old.tips).some(isRemote)
      const isFree = !obstacleAbove(present.workTree, folder) && !statsAt(present.workTree, `${folder}.git`)
      if (!head || !isAllSaved || !isFree) {
        plan.left.push({ path: folder, reason: isFree ? LEFT.noRepository : LEFT.inTheWay })
        continue
      }
      plan.repositories.push({ folder, head, branch })
      for (const [path, { entries }] of before.index)
        if (repositoryOf(path, before) === folder && isInStore(store, entries))
          plan.index.push({ folder, path, entries })
    }
    const now = readRefs(store, present.repositories.get(folder)?.refs) ?? NO_REFS
    const [held, strandedIds] = [idsOf(allTips(now)), idsOf(stranded.filter(({ name }) => name !== STASH))]
    for (const [name, id] of Object.entries(old.tips)) {
      const wasDeleted = name.startsWith('refs/heads/') && !later.tips[name]
      const isStranded = strandedIds.has(id) && !name.startsWith('refs/remotes/')
      // The suffix keeps a sandbox branch's name a sandbox name.
      const spare = `${name === 'HEAD' ? 'refs/heads/detached' : name}-before-${step.id}`
      if (wasDeleted && !now.tips[name]) plan.branches.push({ folder, name, id })
      else if (isStranded && !held.has(id) && !now.tips[spare]) plan.branches.push({ folder, name: spare, id })
      else if (isStranded) plan.back.push(id)
    }
    for (const stash of old.stashes.toReversed().filter(({ id }) => stranded.some((tip) => tip.id === id))) {
      if (held.has(stash.id)) plan.back.push(stash.id)
      else plan.stashes.push({ folder, ...stash })
    }
  }
  return plan
}

function whyNotStaged(store: SnapshotStore, { before, after }: IndexChange, now: IndexEntry[]): string | undefined {
  if (!isSameEntries(now, after)) return 'what is staged of it has changed since'
  return isInStore(store, before) ? undefined : 'what was staged of it is not in the store'
}

const isInStore = (store: SnapshotStore, entries: IndexEntry[]): boolean =>
  entries.every(({ id, mode }) => mode === GITLINK || hasObject(store, id))

function readIndex(workTree: string, folder: BytePath): Map<BytePath, IndexEntry[]> {
  const index = new Map<BytePath, IndexEntry[]>()
  for (const line of splitLines(askGit(placeOf(workTree, folder), ['ls-files', '-z', '--stage']), '\0')) {
    const [mode = '', id = '', stage] = line.split(/[ \t]/, 3)
    const path = folder + line.slice(line.indexOf('\t') + 1)
    index.set(path, [...(index.get(path) ?? []), { id, mode: Number.parseInt(mode, 8), stage: Number(stage) }])
  }
  return index
}

/** A path that an undo or a restore does not touch, and why. */
export interface Left {
  path: BytePath
  reason: string
}

export const LEFT = {
  changed: 'it has changed since',
  notSaved: 'the snapshot skipped it',
  cannotSave: 'no snapshot can hold what is there now; move that away, then repeat this',
  inTheWay: 'other work stands in its way',
  noRepository: 'it needs commits that the store lacks; clone it there again, then repeat this undo',
  missing: 'its content is no longer in the store',
} as const
