import { presentCommits } from '../git/objects.js'
import { type GitPlace, revisionRange, splitLines } from '../git/run.js'
import { unlessGone } from './compare.js'
import { askGit, PLAIN_LOG, placeOf, readRawDiff, type TreeChange } from './git.js'
import { type BytePath, toText } from './paths.js'
import { allTips, idsOf, isRemote, NO_REFS, readPack, readRefs, type SavedRefs, type SavedTip, STASH } from './refs.js'
import { isUnseen, type RepositoryState, type Snapshot } from './snapshot.js'
import type { SnapshotStore } from './store.js'

const COMMITS_READ = 200
const REFLOGS_READ = 10

export interface CommitSummary {
  id: string
  parents: string[]
  subject: string
  /** The tip from which it was reached. */
  tip: string
  files: Map<BytePath, TreeChange>
}

/** What happened to one repository's refs between two snapshots. */
export interface RefChanges {
  folder: BytePath
  place: GitPlace
  before: SavedRefs
  after: SavedRefs
  /** Those made here, stashes included, newest first. */
  commits: CommitSummary[]
  pushed: string[]
  /** Dropped stashes, and tips that no ref reaches any more. */
  stranded: SavedTip[]
}

export function refChanges(store: SnapshotStore, old: Snapshot, now: Snapshot): RefChanges[] {
  return [...old.repositories].flatMap(([folder, state]): RefChanges[] => {
    const { refs } = state
    const later = now.repositories.get(folder)?.refs
    if (!later) return isRemoved(folder, state, old, now) ? [removalOf(store, folder, refs, now)] : []
    if (later === refs) return []
    const [before = NO_REFS, after = NO_REFS] = [readRefs(store, refs), readRefs(store, later)]
    const place = placeOf(now.workTree, folder)
    const [oldTips, newTips] = [allTips(before), allTips(after)]
    const [oldIds, newIds] = [idsOf(oldTips), idsOf(newTips)]
    const movedRemotes = newTips.filter(({ name, id }) => isRemote(name) && before.tips[name] !== id)
    const localIds = idsOf([...oldTips, ...newTips].filter(({ name }) => !isRemote(name)))
    const pushed = movedRemotes
      .toSorted((one, other) => Number(localIds.has(other.id)) - Number(localIds.has(one.id)))
      .filter(({ name }, at) => at < REFLOGS_READ && wasPushed(place, name))
    const fetched = movedRemotes.filter((tip) => !pushed.includes(tip))
    const fresh = newTips.filter(({ name, id }) => !isRemote(name) && !oldIds.has(id))
    const commits = readCommits(place, idsOf(fresh), [...oldIds, ...idsOf(fetched)]) ?? []
    const parents = new Set(commits.flatMap((commit) => commit.parents))
    const left = oldTips.filter(({ name, id }) => !isRemote(name) && !newIds.has(id) && !parents.has(id))
    const stranded = unreachable(place, left, newIds)
    return [{ folder, place, before, after, commits, pushed: pushed.map(({ name }) => name), stranded }]
  })
}

function isRemoved(folder: BytePath, { holdsGitFolder, head }: RepositoryState, old: Snapshot, now: Snapshot): boolean {
  const hasMoved = [...now.repositories].some(([other, state]) => !old.repositories.has(other) && state.head === head)
  return Boolean(holdsGitFolder) && !hasMoved && !isUnseen(now, `${folder}.git/`)
}

/** Git can no longer be asked what the remotes had, but the store copied only what they lacked. */
function removalOf(store: SnapshotStore, folder: BytePath, refs: string, now: Snapshot): RefChanges {
  const before = readRefs(store, refs) ?? NO_REFS
  const tips = allTips(before)
  const pushed = idsOf(tips.filter(({ name }) => isRemote(name)))
  const local = new Set([...idsOf(before.unsaved), ...before.packs.flatMap((id) => readPack(store, id)?.ids ?? [])])
  const stranded = tips.filter(({ id }) => local.has(id) && !pushed.has(id))
  return { folder, place: placeOf(now.workTree, folder), before, after: NO_REFS, commits: [], pushed: [], stranded }
}

function wasPushed(place: GitPlace, name: string): boolean {
  const last = unlessGone(() => askGit(place, [...PLAIN_LOG, '-g', '-1', '--format=%gs', toText(name), '--']))
  return last?.startsWith('update by push') ?? false
}

function unreachable(place: GitPlace, tips: SavedTip[], from: Set<string>): SavedTip[] {
  if (tips.length === 0) return []
  const isReached = unlessGone(() => {
    const walk = ['rev-list', '--ignore-missing', '--stdin', '--not', '--tags']
    const alone = new Set(splitLines(askGit(place, walk, revisionRange(idsOf(tips), from))))
    const present = presentCommits(place, [...idsOf(tips)])
    return ({ id }: SavedTip): boolean => present.has(id) && !alone.has(id)
  })
  return tips.filter((tip) => tip.name === STASH || !isReached?.(tip))
}

const LOG_OPTIONS = `--ignore-missing --max-count=${COMMITS_READ} --topo-order --source -z --raw --root
  --no-abbrev --no-renames --no-relative --no-color --diff-merges=first-parent --format=%H,%P,%S,%s --stdin`.split(
  /\s+/,
)

/** Undefined if git no longer has them. */
export function readCommits(place: GitPlace, tips: Set<string>, known: Iterable<string>): CommitSummary[] | undefined {
  if (tips.size === 0) return []
  const fields = unlessGone(() => askGit(place, [...PLAIN_LOG, ...LOG_OPTIONS], revisionRange(tips, known)))?.split(
    '\0',
  )
  if (!fields) return undefined
  const commits: CommitSummary[] = []
  for (let at = 0; fields[at]; ) {
    const [id = '', parents = '', tip = '', ...subject] = (fields[at] as string).split(',')
    const files = new Map<BytePath, TreeChange>()
    at = readRawDiff(fields, at + 1, files)
    commits.push({ id, parents: splitLines(parents, ' '), subject: subject.join(), tip, files })
  }
  return commits
}
