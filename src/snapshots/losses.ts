import { type Comparison, uncommittedChanges, versionIn } from './compare.js'
import { contentReader } from './contents.js'
import { BY_PRODUCT_NAME } from './file-kinds.js'
import { isByProduct, saysItIsGenerated } from './generated.js'
import { addLostCommits, markCommittedElsewhere } from './lost-commits.js'
import type { MoveTest } from './moved-out.js'
import { readObject } from './objects.js'
import type { OwnWork } from './own-work.js'
import { type BytePath, statsAt } from './paths.js'
import type { RefChanges } from './ref-changes.js'
import { GITLINK, isUnseen, SKIPPED, type Snapshot, type Version } from './snapshot.js'
import type { StepLoss } from './steps.js'
import { MEGABYTE, type SnapshotStore } from './store.js'
import { ArrivedLines, isDestroyed, isHarmless, isPlainlyDestroyed, type Rewrite } from './survival.js'
import { contentOf } from './take.js'

/** How many changed files are searched for lines that moved. */
const ARRIVALS_READ = 200

export interface StepFacts {
  store: SnapshotStore
  comparison: Comparison
  refs: RefChanges[]
  own: OwnWork
  isTargeted: boolean
  isMovedOut: MoveTest
  /** Once true, sizes decide. The largest losses are the ones that most need their notice. */
  isHurried(): boolean
}

/** A version that no commit held, and that is no longer where it was. */
interface Replaced {
  kind: 'file' | 'staged'
  path: BytePath
  base: Version | null
  before: { id: string }
  after: Version | null
}

export interface FoundLosses {
  losses: StepLoss[]
  /** Files into which somebody else's work has moved. */
  inherited: Set<BytePath>
  /** Those of them that came out of somebody else's stash. */
  unstashed: Set<BytePath>
}

export const noLosses = (): FoundLosses => ({ losses: [], inherited: new Set(), unstashed: new Set() })

export function findLosses(facts: StepFacts): FoundLosses {
  const found = lostFiles(facts)
  markCommittedElsewhere(facts, found.losses)
  found.losses.push(...lostToLargeFiles(facts), ...lostUnsaved(facts))
  for (const refs of facts.refs) addLostCommits(facts, refs, found)
  return found
}

function replacedVersions({ comparison }: StepFacts): Replaced[] {
  const files = uncommittedChanges(comparison).flatMap(({ path, before, after, base }): Replaced[] => {
    const old = versionIn(before)
    if (!old || old.id === base?.id || after === 'unsaved' || old.id === after?.id) return []
    return [{ kind: 'file', path, base, before: old, after }]
  })
  const staged = comparison.index.flatMap(({ path, before: [entry], after, base }): Replaced[] => {
    const file = comparison.before.files.get(path)?.now
    const isOnlyCopy = entry?.stage === 0 && entry.mode !== GITLINK && entry.id !== file?.id && entry.id !== base?.id
    const now = comparison.after.files.get(path)
    // Staging the file again, or committing it, is how a staged version is meant to end.
    const isSuperseded = after.some(({ id }) => id !== base?.id) || comparison.before.skipped.has(path)
    return isOnlyCopy && !isSuperseded
      ? [{ kind: 'staged', path, base, before: entry, after: now ? now.now : base }]
      : []
  })
  return [...files, ...staged]
}

function pathsByContent(files: { path: BytePath; after: { id: string } | null }[]): Map<string, BytePath[]> {
  const paths = new Map<string, BytePath[]>()
  for (const { path, after } of files) if (after && !paths.get(after.id)?.push(path)) paths.set(after.id, [path])
  return paths
}

function lostFiles(facts: StepFacts): FoundLosses {
  const { store, comparison, refs, own, isTargeted, isMovedOut, isHurried } = facts
  const found = noLosses()
  const committed = refs.flatMap(({ folder, commits }) =>
    commits.flatMap(({ files }) => [...files].map(([path, change]) => ({ path: folder + path, ...change }))),
  )
  const written = comparison.files
    .filter(({ isClean }) => !isClean)
    .map(({ path, before, after }) => ({ path, before: versionIn(before), after: versionIn(after) }))
  const arrivals = [...written, ...committed].filter(({ after }) => after)
  const pathsById = pathsByContent(arrivals)
  const isOwn = ({ path, before }: Replaced): boolean => own.files.get(path)?.id === before.id
  const hasMoved = (version: Replaced, places: BytePath[] = []): boolean => {
    if (!isOwn(version)) for (const path of places) found.inherited.add(path)
    return places.length > 0
  }

  const replaced = replacedVersions(facts).filter((version) => !hasMoved(version, pathsById.get(version.before.id)))
  const isSmallEdit = ({ base, before, after }: Replaced): boolean => {
    if (!after || after.id === base?.id || isHurried()) return false
    const [old, now] = [readObject(store, before.id), readObject(store, after.id)]
    return old !== undefined && now !== undefined && isHarmless(old, now, isTargeted)
  }
  // Nothing need be read to know that an agent's edit of its own work is no loss.
  const doubtful = replaced.filter((version) => !(isTargeted && isOwn(version)) && !isSmallEdit(version))
  // No notice hangs on the run's own work, so git is not asked for its committed versions.
  const read = contentReader(
    store,
    comparison.after,
    doubtful.filter((version) => !isOwn(version)).map(({ path, base, after }) => [path, base, after]),
  )
  let lines: ArrivedLines | undefined
  const arrivedLines = (): ArrivedLines => {
    const some = arrivals.slice(0, ARRIVALS_READ)
    const readArrival = contentReader(
      store,
      comparison.after,
      some.map(({ path, before, after }) => [path, before, after]),
    )
    const arrived = new ArrivedLines()
    for (const { path, before, after } of some)
      if (!isHurried()) arrived.add(path, readArrival(before), readArrival(after))
    return arrived
  }
  const destroys = (rewrite: Rewrite): boolean =>
    isHurried() || !(rewrite.base || rewrite.after) ? isPlainlyDestroyed(rewrite) : isDestroyed(rewrite, isTargeted)
  const copies = pathsByContent([
    ...[...comparison.after.files].map(([path, { now }]) => ({ path, after: now })),
    ...[...comparison.after.index].flatMap(([path, { entries }]) => entries.map((after) => ({ path, after }))),
  ])
  for (const version of doubtful) {
    const { kind, path, base, before, after } = version
    const content = read(before) ?? Buffer.alloc(0)
    const rewrite = { base: read(base), before: content, after: read(after) }
    if (!destroys(rewrite)) continue
    if (isOwn(version)) {
      found.losses.push({ kind, name: path, id: before.id, minor: true })
      continue
    }
    lines ??= arrivedLines()
    if (!isHurried() && hasMoved(version, lines.placesThatTook(rewrite))) continue
    const isOutput =
      comparison.before.files.get(path)?.generated ||
      saysItIsGenerated(content) ||
      (!base && isByProduct(path, content))
    // The run may take back what it added to somebody else's edit.
    const edit = own.edits.get(path)
    const original = edit?.id === before.id ? read({ id: edit.found }) : undefined
    const isOwnPart = original !== undefined && !destroys({ ...rewrite, before: original })
    const isMinor =
      hasMoved(version, copies.get(before.id)) || isOwnPart || isOutput || isMovedOut(path, content.length, content)
    found.losses.push({ kind, name: path, id: before.id, ...(isMinor && { minor: true }) })
  }
  return found
}

/** Small files in whose place a skipped one now lies. Its start tells a file that has grown from one that was replaced. */
function lostToLargeFiles({ store, comparison, own, isHurried }: StepFacts): StepLoss[] {
  const small = (store.policy.snapshots.file_megabytes * MEGABYTE) / 2
  return uncommittedChanges(comparison).flatMap(({ path, before, wasClean }): StepLoss[] => {
    const old = comparison.after.skipped.get(path)?.reason === SKIPPED.tooLarge && !wasClean && versionIn(before)
    const content = old && !isHurried() && readObject(store, old.id)
    const start = content && content.length < small && startOf(comparison.after, path, content.length)
    if (!start || !isDestroyed({ base: undefined, before: content, after: start })) return []
    const isMinor = own.files.has(path) || comparison.before.files.get(path)?.generated || isByProduct(path, content)
    return [{ kind: 'file', name: path, id: old.id, ...(isMinor && { minor: true }) }]
  })
}

/** Undefined if the file is no longer as that snapshot saw it. */
function startOf({ workTree, skipped }: Snapshot, path: BytePath, length: number): Buffer | undefined {
  const stats = statsAt(workTree, path)
  return stats?.isFile() && stats.size === skipped.get(path)?.size
    ? contentOf(workTree, path, stats, length)
    : undefined
}

const NO_WORK: string[] = [SKIPPED.output, SKIPPED.worktree, SKIPPED.excluded]

/** Skipped files and folders that went, were cut to less than half, or went back to what a commit holds. */
function lostUnsaved({ comparison: { before, after }, refs, own, isMovedOut }: StepFacts): StepLoss[] {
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
