import { basename, dirname, join, resolve } from 'node:path'
import { UserError } from '../../errors.js'
import { realPathOf } from '../../fs/files.js'
import { requireRepository, requireWorkTree } from '../../git/repository.js'
import { policyFor } from '../../policy/shortcut.js'
import { type BytePath, pathWithin } from '../../snapshots/paths.js'
import { openSnapshots, type SnapshotStore } from '../../snapshots/store.js'
import { printable } from '../../text/printable.js'

export async function openHere(): Promise<{ store: SnapshotStore; workTree: string }> {
  const repository = requireRepository(process.cwd())
  const workTree = requireWorkTree(repository)
  return { store: openSnapshots(repository, await policyFor(repository)), workTree }
}

/** A path as typed, from the current folder, within the first of these worktrees that holds it. A link means itself. */
export function placeIn(workTrees: string[], typed: string): BytePath {
  if (typed === '') throw new UserError('A path must not be empty. For the whole folder, write: .')
  const given = resolve(typed)
  const absolute = workTrees.includes(realPathOf(given))
    ? realPathOf(given)
    : join(realPathOf(dirname(given)), basename(given))
  const [path] = workTrees.flatMap((workTree) => pathWithin(workTree, absolute) ?? [])
  if (path === undefined)
    throw new UserError(`${printable(typed)} is outside the work tree, ${printable(workTrees[0] ?? '')}.`)
  return path
}
