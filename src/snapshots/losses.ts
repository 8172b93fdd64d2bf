import { basename } from 'node:path'
import { type Comparison, uncommittedChanges, versionIn } from './compare.js'
import { contentReader } from './contents.js'
import { BY_PRODUCT_NAME } from './file-kinds.js'
import { addLostCommits } from './lost-commits.js'
import type { OwnWork } from './own-work.js'
import { type BytePath, statsAt } from './paths.js'
import type { RefChanges } from './ref-changes.js'
import { GITLINK, SKIPPED, type Version } from './snapshot.js'
import type { Loss } from './steps.js'
import { requireTime, type SnapshotStore } from './store.js'
import { isDestroyed, linesAdded, placesMovedTo } from './survival.js'

/** How many changed files are searched for lines that moved. */
const ARRIVALS_READ = 200

export interface StepFacts {
  store: SnapshotStore
  comparison: Comparison
  refs: RefChanges[]
  own: OwnWork
  isTargeted: boolean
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
  losses: Loss[]
  /** Files into which somebody else's work has moved. */
  inherited: Set<BytePath>
}

export function findLosses(facts: StepFacts): FoundLosses {
  const found = lostFiles(facts)
  found.losses.push(...lostUnsaved(facts))
  for (const refs of facts.refs) addLostCommits(facts, refs, found)
  return found
}

function replacedVersions({ comparison }: StepFacts): Replaced[] {
  const files = uncommittedChanges(comparison).flatMap(({ path, before, after, base }): Replaced[] => {
    const old = versionIn(before)
    // A file that has only grown past the limit cannot be told from one that was overwritten.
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
  const { store, comparison, refs, own } = facts
  const found: FoundLosses = { losses: [], inherited: new Set() }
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
  // Nothing need be read to know that an agent's edit of its own work is no loss.
  const doubtful = replaced.filter((version) => !(facts.isTargeted && isOwn(version)))
  const read = contentReader(
    store,
    comparison.after,
    doubtful.map(({ path, base, after }) => [path, base, after]),
  )
  let lines: Map<{ path: BytePath }, Set<string>> | undefined
  const arrivedLines = (): NonNullable<typeof lines> => {
    const some = arrivals.slice(0, ARRIVALS_READ)
    const readArrival = contentReader(
      store,
      comparison.after,
      some.map(({ path, before, after }) => [path, before, after]),
    )
    return new Map(some.map((one) => [one, linesAdded(readArrival(one.before), readArrival(one.after))]))
  }
  const copies = pathsByContent([
    ...[...comparison.after.files].map(([path, { now }]) => ({ path, after: now })),
    ...[...comparison.after.index].flatMap(([path, { entries }]) => entries.map((after) => ({ path, after }))),
  ])
  for (const version of doubtful) {
    requireTime(store)
    const { kind, path, base, before, after } = version
    const rewrite = { base: read(base), before: read(before) ?? Buffer.alloc(0), after: read(after) }
    if (!(!base && !after ? rewrite.before.length > 0 : isDestroyed(rewrite, facts.isTargeted))) continue
    lines ??= arrivedLines()
    const takers = placesMovedTo(rewrite, lines).map((place) => place.path)
    if (hasMoved(version, takers)) continue
    const isByProduct = comparison.before.files.get(path)?.generated || (!base && BY_PRODUCT_NAME.test(basename(path)))
    // The run may take back what it added to somebody else's edit.
    const edit = own.edits.get(path)
    const original = edit?.id === before.id ? read({ id: edit.found }) : undefined
    const isOwnPart = original !== undefined && !isDestroyed({ ...rewrite, before: original }, facts.isTargeted)
    const isMinor = hasMoved(version, copies.get(before.id)) || isOwn(version) || isOwnPart || isByProduct
    found.losses.push({ kind, name: path, id: before.id, ...(isMinor && { minor: true }) })
  }
  return found
}

/** Skipped files and folders that went, or were cut to less than half. */
function lostUnsaved({ comparison: { before, after }, own }: StepFacts): Loss[] {
  const arrived = [...after.skipped].filter(([path]) => !before.skipped.has(path))
  const quiet: string[] = [SKIPPED.output, SKIPPED.worktree, SKIPPED.excluded]
  const skipped = [...before.skipped].filter(([path, { reason, size }]) => {
    if (quiet.includes(reason) || BY_PRODUCT_NAME.test(path) || /(^|\/)\.git\//.test(path)) return false
    const hasMoved = arrived.some(([, other]) => other.reason === reason && other.size === size)
    const stats = statsAt(after.workTree, path)
    return !hasMoved && (!stats || stats.size < (size ?? 0) / 2)
  })
  return skipped.filter(([path]) => !own.files.has(path)).map(([path]) => ({ kind: 'unsaved', name: path, id: '' }))
}
