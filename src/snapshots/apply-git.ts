import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../errors.js'
import { writeAtomically } from '../fs/files.js'
import { emptyTree } from '../git/objects.js'
import { GitError, type GitPlace, gitBytes, revisionRange, runGit } from '../git/run.js'
import { unlessGone } from './compare.js'
import { askGit, gitFoldersOf, placeOf, readRawDiff, type TreeChange } from './git.js'
import { hashOf, readObject, readVerified } from './objects.js'
import { type BytePath, statsAt, toText } from './paths.js'
import type { Plan } from './plan.js'
import { LEFT } from './plan-git.js'
import { readPack, readRefs } from './refs.js'
import { GITLINK, type IndexEntry, type Snapshot } from './snapshot.js'
import type { SnapshotStore } from './store.js'
import { MERGE_FILES } from './take.js'

const indexLine = (path: BytePath, { mode, id, stage }: IndexEntry): string =>
  `${mode.toString(8)} ${id} ${stage}\t${path}\0`

function isWhole(place: GitPlace, ids: string[]): boolean {
  const walk = ['rev-list', '--quiet', '--objects', '--stdin', '--not', '--all']
  return runGit(place, walk, { input: revisionRange(ids, []) }).status === 0
}

/** Gives the repository back the objects that it has pruned, if it lacks any that these need. */
function returnObjects(store: SnapshotStore, before: Snapshot, folder: BytePath, ids: string[]): void {
  const place = placeOf(before.workTree, folder)
  if (ids.length === 0 || isWhole(place, ids)) return
  for (const id of readRefs(store, before.repositories.get(folder)?.refs)?.packs ?? []) {
    const input = readPack(store, id)?.pack
    if (input) gitBytes(place, ['unpack-objects', '-q'], { input })
  }
}

/** Makes each removed repository again, with the index of its HEAD. Gives the committed files that are still to write. */
export function recreateRepositories(store: SnapshotStore, before: Snapshot, { repositories }: Plan): Plan['writes'] {
  return repositories.flatMap(({ folder, head, branch }) => {
    const place = placeOf(before.workTree, folder)
    mkdirSync(place.cwd, { recursive: true })
    askGit(place, ['init', '-q', `--object-format=${hashOf(head)}`])
    returnObjects(store, before, folder, [head])
    askGit(
      place,
      branch ? ['symbolic-ref', 'HEAD', `refs/heads/${toText(branch)}`] : ['update-ref', '--no-deref', 'HEAD', head],
    )
    askGit(place, ['read-tree', head])
    const committed = new Map<BytePath, TreeChange>()
    readRawDiff(askGit(place, ['diff-tree', '-r', '-z', emptyTree(place), head]).split('\0'), 0, committed)
    return [...committed].flatMap(([name, { after: version }]) => {
      const path = folder + name
      const isMissing = !before.files.has(path) && !before.skipped.has(path) && !statsAt(before.workTree, path)
      return version && isMissing ? [{ path, version, replaces: null }] : []
    })
  })
}

/** Writes committed files into `target` as a checkout would, through an index of our own. Missing blobs are passed over. */
export function checkOutBlobs(
  store: SnapshotStore,
  before: Snapshot,
  folder: BytePath,
  files: Plan['writes'],
  target: string,
): void {
  const place = placeOf(before.workTree, folder)
  const options = { env: { GIT_INDEX_FILE: `${target}.index` } }
  unlessGone(() => {
    returnObjects(
      store,
      before,
      folder,
      files.map(({ version }) => version.id),
    )
    const entries = files.map(({ path, version }) => indexLine(path.slice(folder.length), { ...version, stage: 0 }))
    const ownIndex = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false']
    askGit(place, [...ownIndex, 'update-index', '-z', '--index-info'], entries.join(''), options)
    return true
  }) && checkOut(place, target, options)
}

function checkOut(place: GitPlace, target: string, options: { env: Record<string, string> }): void {
  const { status, stderr } = runGit(place, ['checkout-index', '--all', `--prefix=${target}/`], options)
  // After any other failure, a file may be there and be cut short.
  const isOnlyMissing = stderr
    .trim()
    .split('\n')
    .every((line) => /unable to read (sha1 file|object)|invalid object/.test(line))
  if (status !== 0 && !isOnlyMissing) throw new GitError(`git checkout-index failed: ${stderr.trim()}`)
}

/** Gives the plan with what git refused moved to `left`. The repository's hooks judge these refs like any others. */
export function applyGitPlan(store: SnapshotStore, before: Snapshot, plan: Plan, staging: string): Plan {
  const left = [...plan.left]
  const placeAt = (folder: BytePath): GitPlace => placeOf(before.workTree, folder)
  for (const folder of before.repositories.keys()) {
    const here = <Item extends { folder: BytePath }>(items: Item[]): Item[] =>
      items.filter((item) => item.folder === folder)
    const merged = here(plan.merges).flatMap(
      ({ files }) =>
        readObject(store, files.MERGE_HEAD ?? '')
          ?.toString()
          .match(/\w+/g) ?? [],
    )
    returnObjects(store, before, folder, [
      ...merged,
      ...[...here(plan.branches), ...here(plan.stashes)].map(({ id }) => id),
    ])
    if (here(plan.index).length > 0) stage(store, placeAt(folder), here(plan.index), staging)
    for (const { files } of here(plan.merges)) {
      for (const name of MERGE_FILES) {
        const content = files[name] && readObject(store, files[name])
        if (content) writeAtomically(join(gitFoldersOf(placeAt(folder)).gitDir, name), content)
      }
    }
  }
  const create = (path: string, folder: BytePath, id: string, args: string[], input?: string): boolean => {
    try {
      if (!isWhole(placeAt(folder), [id])) throw new GitError('git has pruned its commits, and the store has no copy')
      askGit(placeAt(folder), args, input)
      return true
    } catch (error) {
      if (!(error instanceof GitError)) throw error
      left.push({ path, reason: messageOf(error) })
      return false
    }
  }
  const branches = plan.branches.filter(({ folder, name, id }) =>
    create(name, folder, id, ['update-ref', '-m', 'safety-hooks undo', '--stdin'], `create ${name} ${id}\n`),
  )
  const stashes = plan.stashes.filter(({ folder, message, id }) =>
    create(`stash ${id.slice(0, 7)}`, folder, id, ['stash', 'store', `--message=${toText(message)}`, id]),
  )
  return { ...plan, branches, stashes, left }
}

function stage(store: SnapshotStore, place: GitPlace, changes: Plan['index'], staging: string): void {
  const blobs = changes.flatMap(({ entries }) => entries.filter(({ mode }) => mode !== GITLINK).map(({ id }) => id))
  const drafts = [...new Set(blobs)].map((id) => {
    const content = readVerified(store, id)
    if (!content) throw new Error(`a staged file is damaged: ${LEFT.missing}`)
    writeFileSync(join(staging, id), content)
    return `${join(staging, id)}\n`
  })
  gitBytes(place, ['hash-object', '-w', '--no-filters', '--stdin-paths'], { input: drafts.join('') })
  const zero = '0'.repeat(askGit(place, ['hash-object', '--stdin']).trim().length)
  const lines = changes.flatMap(({ folder, path, entries }) =>
    [{ mode: 0, id: zero, stage: 0 }, ...entries].map((entry) => indexLine(path.slice(folder.length), entry)),
  )
  askGit(place, ['update-index', '-z', '--index-info'], lines.join(''))
}
