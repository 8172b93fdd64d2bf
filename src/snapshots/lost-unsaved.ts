import { BY_PRODUCT_NAME } from './file-kinds.js'
import type { StepFacts } from './losses.js'
import { type BytePath, statsAt } from './paths.js'
import { isUnseen, SKIPPED } from './snapshot.js'
import type { StepLoss } from './steps.js'

const NO_WORK: string[] = [SKIPPED.output, SKIPPED.worktree, SKIPPED.excluded]

/** Skipped files and folders that went, were cut to less than half, or went back to what a commit holds. */
export function lostUnsaved({ comparison: { before, after }, refs, own, isMovedOut }: StepFacts): StepLoss[] {
  const arrived = [...after.skipped].filter(([path]) => !before.skipped.has(path))
  const isCommitted = (path: BytePath): boolean =>
    refs.some(({ folder, commits }) => commits.some(({ files }) => files.get(path.slice(folder.length))?.after))
  const lost = [...before.skipped].filter(([path, { reason, size, generated }]) => {
    if (generated || NO_WORK.includes(reason) || BY_PRODUCT_NAME.test(path) || /(^|\/)\.git\//.test(path)) return false
    const stats = statsAt(after.workTree, path)
    const isReverted = size !== undefined && !isUnseen(after, path) && !after.files.has(path) && stats?.size !== size
    if (stats && stats.size >= (size ?? 0) / 2 && !isReverted) return false
    const hasMoved = arrived.some(([, other]) => other.reason === reason && other.size === size)
    return !hasMoved && !own.files.has(path) && !isCommitted(path) && !isMovedOut(path, size)
  })
  return lost.map(([path]) => ({ kind: 'unsaved', name: path, id: '' }))
}
