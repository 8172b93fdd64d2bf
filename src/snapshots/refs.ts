import { readdirSync, type Stats, statSync } from 'node:fs'
import * as v from 'valibot'
import { branchOf } from '../git/refs.js'
import { GitError, type GitPlace, gitBytes, revisionRange, splitLines } from '../git/run.js'
import { parseJson } from '../state/store.js'
import { askGit, gitFoldersOf, PLAIN_LOG, type WorkTreeStatus } from './git.js'
import { hasObject, putObject, readObject } from './objects.js'
import { type BytePath, bytesOf } from './paths.js'
import { objectIdSchema } from './snapshot.js'
import type { StatCache } from './stat-cache.js'
import { MEGABYTE, type SnapshotStore } from './store.js'

// Commits that no remote has are copied as packs. Each snapshot adds a pack of what is new to those of the last one.

const LONGEST_CHAIN = 200
const COMMITS_A_PACK = 1_000
const TIPS_TRIED_ALONE = 8
const PACK_TIME = { timeoutMs: 1_000 }

const refsSchema = v.object({
  /** Branches and remote-tracking refs by their full names, and `HEAD` if it is detached. */
  tips: v.record(v.string(), objectIdSchema),
  /** Newest first. */
  stashes: v.array(v.object({ id: objectIdSchema, message: v.string() })),
  /** Each object is `rev-list --objects` for the pack, a NUL, and the pack. */
  packs: v.array(objectIdSchema),
  /** Tips whose history was too large to copy. */
  unsaved: v.array(v.object({ name: v.string(), id: objectIdSchema })),
})
export type SavedRefs = v.InferOutput<typeof refsSchema>
export interface SavedTip {
  name: string
  id: string
}

export const STASH = 'refs/stash'
export const isRemote = (name: string): boolean => name.startsWith('refs/remotes/')
export const NO_REFS: SavedRefs = { tips: {}, stashes: [], packs: [], unsaved: [] }

export function readRefs(store: SnapshotStore, id: string | undefined): SavedRefs | undefined {
  const text = id && readObject(store, id)?.toString()
  return text ? parseJson(text, refsSchema) : undefined
}

export function allTips({ tips, stashes }: SavedRefs): SavedTip[] {
  return [
    ...stashes.map(({ id }) => ({ name: STASH, id })),
    ...Object.entries(tips).map(([name, id]) => ({ name, id })),
  ]
}

export const idsOf = (tips: readonly SavedTip[]): Set<string> => new Set(tips.map(({ id }) => id))

export function isTrunk({ policy }: SnapshotStore, name: string): boolean {
  return policy.protected_branches.includes(branchOf(name) ?? '')
}

/** What a snapshot needs to know of its `SavedRefs` without reading them. */
interface RefsSummary {
  id: string
  packs: string[]
  unsaved: string[]
}

/** Starts no git and reads no object while no ref has moved. */
export function saveRefs(
  store: SnapshotStore,
  cache: StatCache,
  place: GitPlace,
  folder: BytePath,
  { head, branch }: WorkTreeStatus,
): RefsSummary {
  const key = `refs of ${folder}`
  const files = cache.stampOf(...refFiles(gitFoldersOf(place).commonDir))
  const stamp = files && `${files},${branch ? '' : head}`
  const last: RefsSummary | null = JSON.parse(cache.get(key) ?? 'null')
  const isWhole = last !== null && [last.id, ...last.packs].every((id) => hasObject(store, id))
  if (isWhole && cache.get(key, stamp)) return last
  const previous = isWhole ? readRefs(store, last.id) : undefined
  const refs = listRefs(place, branch ? null : head)
  packCommits(store, place, refs, previous && canBuildOn(previous, refs) ? previous : NO_REFS)
  const id = putObject(store, Buffer.from(JSON.stringify(refs)))
  const summary = { id, packs: refs.packs, unsaved: refs.unsaved.map(({ name }) => name) }
  cache.set(key, stamp, JSON.stringify(summary))
  return summary
}

/** Git moves a ref by renaming a file, which shows in its folder's times. */
function refFiles(commonDir: string): (Stats | undefined)[] {
  const stat = (path: string): Stats | undefined => statSync(`${commonDir}/${path}`, { throwIfNoEntry: false })
  const folderAndBelow = (path: string): (Stats | undefined)[] => {
    const stats = stat(path)
    const entries = stats?.isDirectory() ? readdirSync(`${commonDir}/${path}`, { withFileTypes: true }) : []
    return [stats, ...entries.flatMap((entry) => (entry.isDirectory() ? folderAndBelow(`${path}/${entry.name}`) : []))]
  }
  const files = ['packed-refs', 'reftable/tables.list', STASH, `logs/${STASH}`].map(stat)
  return [...files, ...folderAndBelow('refs/heads'), ...folderAndBelow('refs/remotes')]
}

function listRefs(place: GitPlace, detached: string | null): SavedRefs {
  const format = '--format=%(objectname) %(refname) %(symref)'
  const lines = splitLines(askGit(place, ['for-each-ref', format, 'refs/heads', 'refs/remotes', STASH]))
  const refs: SavedRefs = { tips: detached ? { HEAD: detached } : {}, stashes: [], packs: [], unsaved: [] }
  for (const [id = '', name = '', target] of lines.map((line) => line.split(' '))) {
    if (name === STASH) refs.stashes = listStashes(place)
    else if (!target) refs.tips[name] = id
  }
  return refs
}

function listStashes(place: GitPlace): SavedRefs['stashes'] {
  const lines = splitLines(askGit(place, [...PLAIN_LOG, '--walk-reflogs', '--format=%H %gs', STASH, '--']))
  return lines.map((line) => ({ id: line.slice(0, line.indexOf(' ')), message: line.slice(line.indexOf(' ') + 1) }))
}

/** Once a remote branch is gone, commits that were left to it need a copy after all. */
function canBuildOn(previous: SavedRefs, refs: SavedRefs): boolean {
  const isGone = (name: string): boolean => isRemote(name) && !refs.tips[name]
  return previous.packs.length < LONGEST_CHAIN && !Object.keys(previous.tips).some(isGone)
}

function packCommits(store: SnapshotStore, place: GitPlace, refs: SavedRefs, previous: SavedRefs): void {
  const tips = allTips(refs)
  const known = idsOf([...allTips(previous), ...tips.filter(({ name }) => isRemote(name))])
  const fresh = tips.filter(({ id }) => !known.has(id))
  refs.packs = [...previous.packs]
  refs.unsaved = stillUnsaved(store, place, previous.unsaved, tips)
  const pack = (some: SavedTip[]): boolean => {
    const packs = some.length > 0 ? writePack(store, place, revisionRange(idsOf(some), known)) : []
    if (packs) refs.packs.push(...packs)
    else return false
    for (const { id } of some) known.add(id)
    return true
  }
  if (pack(fresh)) return
  // Most often this is a repository with no remote. What its side branches and stashes add is small.
  const trunks = fresh.filter(({ name }) => isTrunk(store, name))
  const sides = fresh.filter((tip) => !trunks.includes(tip))
  for (const { id } of trunks) known.add(id)
  refs.unsaved.push(...trunks)
  if (trunks.length > 0 && pack(sides)) return
  refs.unsaved.push(...sides.filter((tip, at) => at >= TIPS_TRIED_ALONE || sides.length === 1 || !pack([tip])))
}

/** Commits that were too large to copy stop counting once they are pushed or dropped. */
function stillUnsaved(store: SnapshotStore, place: GitPlace, unsaved: SavedTip[], tips: SavedTip[]): SavedTip[] {
  const named = unsaved.filter(({ name }) => tips.some((tip) => tip.name === name))
  const sides = named.filter(({ name }) => !isTrunk(store, name))
  const remotes = idsOf(tips.filter(({ name }) => isRemote(name)))
  const walk = ['rev-list', '--ignore-missing', '--stdin']
  const listed =
    sides.length > 0 && remotes.size > 0 ? askGit(place, walk, revisionRange(idsOf(sides), remotes)) : undefined
  return named.filter(({ name, id }) =>
    name === STASH ? tips.some((tip) => tip.id === id) : isTrunk(store, name) || (listed?.includes(id) ?? true),
  )
}

/** No pack if there is nothing new, and undefined if there is too much or git cannot read it. */
function writePack(store: SnapshotStore, place: GitPlace, range: string): string[] | undefined {
  try {
    const walk = ['rev-list', '--ignore-missing', `--max-count=${COMMITS_A_PACK}`]
    const commits = splitLines(askGit(place, [...walk, '--stdin'], range, PACK_TIME)).length
    if (commits === 0 || commits === COMMITS_A_PACK) return commits === 0 ? [] : undefined
    const objects = askGit(place, [...walk, '--objects', '--missing=allow-any', '--stdin'], range, PACK_TIME)
    const sizes = askGit(place, ['cat-file', '--batch-check=%(objectsize:disk)%(rest)'], objects.replace(/ .*/g, ''))
    const size = splitLines(sizes).reduce((sum, line) => sum + Number(line), 0)
    if (!(size <= store.policy.snapshots.file_megabytes * MEGABYTE)) return undefined
    const pack = gitBytes(place, ['pack-objects', '-q', '--stdout', '--window=0'], {
      ...PACK_TIME,
      input: bytesOf(objects),
    })
    return [putObject(store, Buffer.concat([bytesOf(`${objects}\0`), pack]))]
  } catch (error) {
    if (error instanceof GitError) return undefined
    throw error
  }
}

export interface Pack {
  ids: string[]
  paths: BytePath[]
  pack: Buffer
}

export function readPack(store: SnapshotStore, id: string): Pack | undefined {
  const content = readObject(store, id)
  if (!content) return undefined
  const end = content.indexOf(0)
  const list = content.toString('latin1', 0, end)
  return { ids: list.match(/^\w+/gm) ?? [], paths: list.match(/(?<=^\w+ ).+/gm) ?? [], pack: content.subarray(end + 1) }
}
