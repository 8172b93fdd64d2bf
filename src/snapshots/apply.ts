import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { hasCode, messageOf, UserError } from '../errors.js'
import { applyGitPlan, checkOutBlobs, recreateRepositories } from './apply-git.js'
import { beginStep } from './begin.js'
import { finishStep } from './finish.js'
import { blobId, hashOf, readVerified } from './objects.js'
import { type BytePath, foldersAbove, obstacleAbove, onDisk, statsAt } from './paths.js'
import type { Plan, Return } from './plan.js'
import { LEFT } from './plan-git.js'
import { isLink, repositoryOf, type Snapshot, type Version } from './snapshot.js'
import type { SnapshotStore } from './store.js'
import { readEntry } from './take.js'

// The present is saved first. Then every file is made ready inside the store, and only then is each renamed into
// place. So at any instant a path holds its old content or its new, and a snapshot holds both.

export interface Applied {
  /** The id of this step itself. */
  id: string
  /** What was really done. */
  done: Plan
}

/** `isAgreed` is asked about the final plan, which is made from the very snapshot that saves the present. */
export function applyReturn(
  store: SnapshotStore,
  back: Return,
  command: string,
  isAgreed: (plan: Plan) => boolean,
): Applied {
  const { kind, step: source, before } = back
  const { step, snapshot } = beginStep(
    store,
    { kind, workTree: source.workTree, command, source: source.id },
    back.paths,
  )
  const plan = back.plan(snapshot)
  if (!isAgreed(plan)) {
    rmSync(join(store.folder, step.file))
    throw new UserError('The work tree changed while you were being asked, so nothing was done. Run it again.')
  }
  const staging = join(store.folder, `${process.pid}.files.tmp`)
  try {
    rmSync(staging, { recursive: true, force: true })
    mkdirSync(staging)
    const whole = { ...plan, writes: [...plan.writes, ...recreateRepositories(store, before, plan)] }
    const ready = makeReady(store, before, whole, staging)
    const files = putInPlace(before, whole, ready)
    const done = applyGitPlan(store, before, files, staging)
    const returned = [
      ...done.back,
      ...done.writes.map(({ version }) => version.id),
      ...[...done.index.flatMap(({ entries }) => entries), ...done.branches, ...done.stashes].map(({ id }) => id),
    ]
    const repairs = [...done.writes, ...done.removals].filter(({ path, replaces }) => back.isDamage(path, replaces))
    finishStep(store, step, { ids: returned, repaired: new Set(repairs.map(({ path }) => path)) })
    return { id: step.id, done }
  } catch (error) {
    throw new UserError(
      `The ${kind} is not complete: ${messageOf(error)}\nNothing is lost. Fix that, and run it again.`,
    )
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}

/** Where each path's content lies ready. One whose content is missing or damaged has no entry. */
function makeReady(
  store: SnapshotStore,
  before: Snapshot,
  { writes }: Plan,
  staging: string,
): Map<BytePath, string | Buffer> {
  const ready = new Map<BytePath, string | Buffer>()
  for (const [number, { path, version }] of writes.entries()) {
    const content = version.inGit ? undefined : readVerified(store, version.id)
    if (!content) continue
    const draft = join(staging, String(number))
    if (isLink(version.mode)) symlinkSync(content, draft)
    else {
      writeFileSync(draft, content)
      chmodSync(draft, version.mode & 0o7777)
    }
    ready.set(path, draft)
  }
  for (const [number, folder] of [...before.repositories.keys()].entries()) {
    const committed = writes.filter(({ path, version }) => version.inGit && repositoryOf(path, before) === folder)
    const target = join(staging, `git-${number}`)
    if (committed.length > 0) checkOutBlobs(store, before, folder, committed, target)
    for (const { path } of committed)
      if (statsAt(target, path.slice(folder.length))) ready.set(path, onDisk(target, path.slice(folder.length)))
  }
  return ready
}

function putInPlace({ workTree, folders }: Snapshot, plan: Plan, ready: Map<BytePath, string | Buffer>): Plan {
  const left = [...plan.left]
  /** Another program may be at work here, so each path is looked at once more just before it changes. */
  const change = ({ path, replaces }: { path: BytePath; replaces: Version | null }, work: () => void): boolean => {
    try {
      if (obstacleAbove(workTree, path) || !holds(workTree, path, replaces)) left.push({ path, reason: LEFT.changed })
      else work()
    } catch (error) {
      if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EIO')) throw error
      left.push({ path, reason: messageOf(error).replace(/, \w+ '.*/s, '') })
    }
    return left.at(-1)?.path !== path
  }
  const removals = plan.removals.filter((removal) => change(removal, () => unlinkSync(onDisk(workTree, removal.path))))
  const writes = plan.writes.filter((write) =>
    change(write, () => {
      const { path } = write
      const draft = ready.get(path)
      if (!draft) throw new Error(LEFT.missing)
      mkdirSync(workTree, { recursive: true })
      for (const folder of foldersAbove(path))
        if (!statsAt(workTree, folder))
          mkdirSync(onDisk(workTree, folder), { mode: (folders.get(folder) ?? 0o777) | 0o700 })
      if (statsAt(workTree, path)?.isDirectory()) removeEmptyFolder(workTree, path)
      move(draft, workTree, path)
    }),
  )
  for (const { path } of removals) removeEmptiedFolders(workTree, path)
  return { ...plan, removals, writes, left }
}

function holds(workTree: string, path: BytePath, version: Version | null): boolean {
  const stats = statsAt(workTree, path)
  if (!stats || stats.isDirectory()) return !version
  return version !== null && blobId(readEntry(workTree, path, stats), hashOf(version.id)) === version.id
}

/** Fails on any file in it, and so can destroy nothing. */
function removeEmptyFolder(workTree: string, path: BytePath): void {
  if (statsAt(workTree, path)?.isDirectory())
    for (const name of readdirSync(onDisk(workTree, path), 'latin1')) removeEmptyFolder(workTree, `${path}/${name}`)
  rmdirSync(onDisk(workTree, path))
}

function removeEmptiedFolders(workTree: string, path: BytePath): void {
  try {
    for (const folder of foldersAbove(path).reverse())
      if (String(onDisk(workTree, folder)) !== process.cwd()) rmdirSync(onDisk(workTree, folder))
  } catch {
    // It is not empty.
  }
}

function move(draft: string | Buffer, workTree: string, path: BytePath): void {
  try {
    renameSync(draft, onDisk(workTree, path))
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error
    // A linked worktree may lie on another disk.
    const near = onDisk(workTree, `${foldersAbove(path).at(-1) ?? ''}.safety-hooks.${process.pid}.tmp`)
    try {
      if (lstatSync(draft).isSymbolicLink()) symlinkSync(readlinkSync(draft, 'buffer'), near)
      else copyFileSync(draft, near)
      renameSync(near, onDisk(workTree, path))
    } finally {
      rmSync(near, { force: true })
    }
  }
}
