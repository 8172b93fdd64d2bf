import { readdirSync } from 'node:fs'
import { presentCommits } from '../git/objects.js'
import { compare, isSameContent, type PathChange, uncommittedChanges, unlessGone, versionIn } from './compare.js'
import { placeOf } from './git.js'
import type { History } from './history.js'
import { hasObject } from './objects.js'
import { type BytePath, isAtOrUnder, obstacleAbove, onDisk, statsAt, toText } from './paths.js'
import type { Left } from './plan-git.js'
import { type GitPlan, LEFT, NO_GIT_PLAN, planGitState } from './plan-git.js'
import { isUnseen, repositoryOf, SKIPPED, type Snapshot, type Version } from './snapshot.js'
import type { StepRecord } from './steps.js'
import type { SnapshotStore } from './store.js'

// The whole plan is fixed before the first write, from a snapshot of the present. What that snapshot does not hold
// is never replaced or removed.

export interface Plan extends GitPlan {
  writes: { path: BytePath; version: Version; replaces: Version | null }[]
  removals: { path: BytePath; replaces: Version }[]
  left: Left[]
  /** The ids of what is already as it should be. */
  back: string[]
}

/** A way back to what was there before a step. */
export interface Return {
  kind: 'undo' | 'restore'
  step: StepRecord
  before: Snapshot
  /** The snapshot of the present that `plan` is given must name these. */
  paths: BytePath[]
  plan(present: Snapshot): Plan
  /** Whether this is what the step left in place of lost work or of a forbidden target. */
  isDamage(path: BytePath, version: Version | null): boolean
}

function damageOf(history: History, step: StepRecord): Return['isDamage'] {
  const end = history.endOf(step)
  const paths = new Set([
    ...(end?.forbidden ?? []).map(({ path }) => path),
    ...(end?.losses ?? []).map(({ name }) => name),
  ])
  const { files } = history.after(step)
  return (path, version) => paths.has(path) && (!files.has(path) || files.get(path)?.now?.id === version?.id)
}

export function undoOf(history: History, step: StepRecord): Return {
  const { store } = history
  const comparison = compare(history.before(step), history.after(step))
  const changes = uncommittedChanges(comparison).filter(({ before }) => before !== 'unsaved')
  // Our own steps are reversed exactly. What any other step made stays, since later work may build on it.
  const isExact = step.kind === 'undo' || step.kind === 'restore'
  const wanted = changes.filter(({ before }) => before || isExact)
  const leftBehind = new Map(changes.map(({ path, after }) => [path, after]))
  const unsaved = (history.endOf(step)?.losses ?? []).filter(({ kind }) => kind === 'unsaved')
  const plan = (present: Snapshot): Plan => {
    const mayGo = (path: BytePath, now: Version | null): boolean =>
      isSameContent(now, versionIn(leftBehind.get(path) ?? null))
    const files = planFiles(store, present, wanted, mayGo)
    const git = planGitState(store, step, comparison, present)
    const left = [...files.left, ...git.left, ...unsaved.map(({ name }) => ({ path: name, reason: LEFT.notSaved }))]
    return { ...files, ...git, left, back: [...files.back, ...git.back] }
  }
  return {
    kind: 'undo',
    step,
    before: comparison.before,
    paths: changes.map(({ path }) => path),
    plan,
    isDamage: damageOf(history, step),
  }
}

/** Only files: HEAD, the index and refs stay. With no `places`, the whole work tree. */
export function restoreOf(history: History, step: StepRecord, now: Snapshot, places: BytePath[]): Return {
  const before = history.before(step)
  const isAsked = (path: BytePath): boolean => places.length === 0 || places.some((place) => isAtOrUnder(path, place))
  const changesTo = (present: Snapshot): PathChange[] =>
    compare(before, present).files.filter(
      ({ path, before: old }) =>
        old !== 'unsaved' && isAsked(path) && before.repositories.has(repositoryOf(path, before, present)),
    )
  const isMissed = ([path, { reason }]: [BytePath, { reason: string }]): boolean =>
    reason !== SKIPPED.output && !path.includes('.git/') && isAsked(path) && !statsAt(before.workTree, path)
  const notSaved = new Set([
    ...[...before.skipped].filter(isMissed).map(([path]) => path),
    ...places.filter(
      (place) => !before.files.has(place) && (isUnseen(before, place) || before.skipped.has(`${place}/`)),
    ),
  ])
  const plan = (present: Snapshot): Plan => {
    const files = planFiles(history.store, present, changesTo(present), (path) => isAsked(path))
    const left = [...notSaved].map((path) => ({ path, reason: LEFT.notSaved }))
    return { ...NO_GIT_PLAN, ...files, left: [...files.left, ...left, ...prunedHeads(before)] }
  }
  const paths = [...before.files.keys(), ...changesTo(now).map(({ path }) => path)]
  return {
    kind: 'restore',
    step,
    before,
    paths: paths.filter(isAsked),
    plan,
    isDamage: step.end ? damageOf(history, step) : () => false,
  }
}

function prunedHeads({ workTree, repositories }: Snapshot): Left[] {
  return [...repositories].flatMap(([folder, { head }]) => {
    if (!head || unlessGone(() => presentCommits(placeOf(workTree, folder), [head]))?.has(head)) return []
    const reason = `git no longer has ${head.slice(0, 7)}; undo the step that removed that commit first`
    return [{ path: `the committed files in ${folder || './'}`, reason }]
  })
}

function planFiles(
  store: SnapshotStore,
  present: Snapshot,
  changes: PathChange[],
  mayGo: (path: BytePath, now: Version | null) => boolean,
): Pick<Plan, 'writes' | 'removals' | 'left' | 'back'> {
  const { workTree } = present
  const plan: Pick<Plan, 'writes' | 'left' | 'back'> = { writes: [], left: [], back: [] }
  const removals = new Map<BytePath, Version>()
  const saved = (path: BytePath): Version | null => present.files.get(path)?.now ?? null
  // Where the file system ignores case, a file that was renamed from `a` to `A` is both of them.
  const going = new Set(changes.filter(({ before }) => !before).map(({ path }) => path))
  const staying = [...present.files.keys()].filter((path) => !going.has(path))
  const wanted = new Map(staying.map((path) => [toText(path).toLowerCase(), path]))
  const isOtherSpelling = (path: BytePath): boolean => {
    const other = wanted.get(toText(path).toLowerCase())
    return other !== undefined && statsAt(workTree, other)?.ino === statsAt(workTree, path)?.ino
  }
  for (const { path, before } of changes) {
    if (before === 'unsaved') continue
    const now = saved(path)
    const obstacle = obstacleAbove(workTree, path)
    const stats = obstacle ? undefined : statsAt(workTree, path)
    const leave = (reason: string): number => plan.left.push({ path, reason })
    if (stats && !stats.isDirectory() && !now) leave(LEFT.cannotSave)
    else if (isSameContent(before, now)) plan.back.push(...(before ? [before.id] : []))
    else if (!mayGo(path, now)) leave(LEFT.changed)
    else if (!before) now && !isOtherSpelling(path) && removals.set(path, now)
    else if (!before.inGit && !hasObject(store, before.id)) leave(LEFT.missing)
    else {
      const inTheWay = obstacle ? [obstacle] : stats?.isDirectory() ? filesIn(workTree, path) : []
      const replaced = inTheWay.flatMap((other): [BytePath, Version][] => {
        const version = saved(other)
        return version && mayGo(other, version) ? [[other, version]] : []
      })
      if (replaced.length < inTheWay.length) leave(LEFT.inTheWay)
      else {
        for (const [other, version] of replaced) removals.set(other, version)
        plan.writes.push({ path, version: before, replaces: now })
      }
    }
  }
  return { ...plan, removals: [...removals].map(([path, replaces]) => ({ path, replaces })) }
}

function filesIn(workTree: string, path: BytePath): BytePath[] {
  if (!statsAt(workTree, path)?.isDirectory()) return [path]
  return readdirSync(onDisk(workTree, path), 'latin1').flatMap((name) => filesIn(workTree, `${path}/${name}`))
}
