import { basename } from 'node:path'
import { findBlobs } from '../git/objects.js'
import { type Comparison, uncommittedChanges, unlessGone, versionIn } from './compare.js'
import { contentReader } from './contents.js'
import { BY_PRODUCT_NAME } from './file-kinds.js'
import type { TreeChange } from './git.js'
import type { OwnWork } from './own-work.js'
import { type BytePath, statsAt, toText } from './paths.js'
import { type RefChanges, readCommits } from './ref-changes.js'
import { allTips, idsOf, isTrunk, STASH, type Tip } from './refs.js'
import { GITLINK, SKIPPED, type Version } from './snapshot.js'
import type { Loss } from './steps.js'
import { requireTime, type SnapshotStore } from './store.js'
import { isDestroyed, linesAdded, placesMovedTo } from './survival.js'

/** How many changed files are searched for lines that moved, and how many stranded tips are read. */
const ARRIVALS_READ = 200
const TIPS_READ = 20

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
  const { losses, inherited } = lostFiles(facts)
  return {
    losses: [...losses, ...lostUnsaved(facts), ...facts.refs.flatMap((refs) => lostTips(facts, refs))],
    inherited,
  }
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
  const pathsById = new Map<string | undefined, BytePath[]>()
  for (const { path, after } of arrivals)
    pathsById.set(after?.id, [...(pathsById.get(after?.id) ?? []).slice(-20), path])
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
  const copies = new Set([
    ...[...comparison.after.files.values()].map(({ now }) => now?.id),
    ...[...comparison.after.index.values()].flatMap(({ entries }) => entries.map(({ id }) => id)),
  ])
  for (const version of doubtful) {
    requireTime(store)
    const { kind, path, base, before, after } = version
    const content = read(before) ?? Buffer.alloc(0)
    const rewrite = { base: read(base), before: content, after: read(after) }
    const isGone = !base && !after ? content.length > 0 : isDestroyed(rewrite, facts.isTargeted)
    if (!isGone) continue
    lines ??= arrivedLines()
    if (
      hasMoved(
        version,
        placesMovedTo(rewrite, lines).map((place) => place.path),
      )
    )
      continue
    const isByProduct = comparison.before.files.get(path)?.generated || (!base && BY_PRODUCT_NAME.test(basename(path)))
    const isMinor = isOwn(version) || isByProduct || copies.has(before.id)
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

function lostTips(facts: StepFacts, refs: RefChanges): Loss[] {
  const { folder, after, commits, stranded } = refs
  // An amend or a rebase replaces commits on purpose, and the reflog has the old ones.
  const isRewritten = ({ name }: Tip): boolean => commits.some(({ id }) => id === after.tips[name])
  return stranded
    .filter((tip, at) => !isRewritten(tip) && (at >= TIPS_READ || !livesOn(facts, refs, tip)))
    .map(({ name, id }, at) => ({
      kind: name === STASH ? 'stash' : 'branch',
      name: (folder && `${folder}: `) + (name === STASH ? 'stash' : name.replace('refs/heads/', '')),
      id,
      ...((facts.own.commits.has(id) || at >= TIPS_READ) && { minor: true }),
    }))
}

/** Whether its changes are in the work tree or a main branch, as after `stash pop`, a squash merge or `reset --soft`. */
function livesOn({ store, comparison }: StepFacts, { folder, place, after }: RefChanges, tip: Tip): boolean {
  const commits = readCommits(place, new Set([tip.id]), idsOf(allTips(after)))
  if (!commits?.length) return false
  const changes = new Map<BytePath, TreeChange>()
  for (const { files } of commits)
    for (const [path, { before, after }] of files)
      changes.set(path, { before, after: (changes.get(path) ?? { after }).after })
  const trunks = allTips(after).filter(({ name }) =>
    isTrunk(store, name.replace(/^refs\/remotes\/[^/]+/, 'refs/heads')),
  )
  const heads = [...new Set([comparison.after.repositories.get(folder)?.head, ...idsOf(trunks)])].filter(Boolean)
  const work = [...changes].filter(([path, change]) => change.after && !path.includes('\n'))
  const names = work.flatMap(([path]) => heads.map((head) => `${head}:${toText(path)}`))
  const blobs = unlessGone(() => findBlobs(place, names)) ?? []
  const doubtful = work
    .map(([path, change], at) => {
      const saved = comparison.after.files.get(folder + path)?.now
      return {
        path: folder + path,
        ...change,
        copies: [saved, ...blobs.slice(at * heads.length, (at + 1) * heads.length)],
      }
    })
    .filter(({ after, copies }) => !copies.some((copy) => copy?.id === after?.id))
  const read = contentReader(
    store,
    comparison.after,
    doubtful.map(({ path, before, after, copies }) => [path, before, after, ...copies]),
  )
  return doubtful.every(({ before, after, copies }) => {
    const content = read(after)
    return (
      content && copies.some((copy) => copy && !isDestroyed({ base: read(before), before: content, after: read(copy) }))
    )
  })
}
