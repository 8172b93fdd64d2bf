import { findBlobs } from '../git/objects.js'
import { unlessGone } from './compare.js'
import { contentReader } from './contents.js'
import { placeOf, type TreeChange } from './git.js'
import type { FoundLosses, StepFacts } from './losses.js'
import { type BytePath, toText } from './paths.js'
import { type CommitSummary, type RefChanges, readCommits } from './ref-changes.js'
import { allTips, idsOf, isRemote, isTrunk, NO_REFS, readRefs, type SavedTip, STASH } from './refs.js'
import { repositoryOf } from './snapshot.js'
import type { StepLoss } from './steps.js'
import { isDestroyed } from './survival.js'

/** A step that strands more is tidying up. The rest are recorded unread, and get no notice. */
const TIPS_READ = 20
const FILES_LOOKED_UP = 200

/** Adds the deleted branches and dropped stashes whose work is nowhere else. */
export function addLostCommits(facts: StepFacts, refs: RefChanges, found: FoundLosses): void {
  const { folder, place, after, stranded } = refs
  for (const [at, tip] of stranded.entries()) {
    const { name, id } = tip
    const commits = at < TIPS_READ ? readCommits(place, new Set([id]), idsOf(allTips(after))) : undefined
    if (isRewritten(refs, tip, commits)) continue
    // A commit of its own on top does not make the ones below it the run's.
    const isOwn =
      facts.own.files.has(`${folder}.git`) || [tip, ...(commits ?? [])].every(({ id }) => facts.own.commits.has(id))
    const paths = commits?.length ? livesOn(facts, refs, commits) : undefined
    for (const path of isOwn ? [] : (paths ?? [])) {
      found.inherited.add(path)
      if (name === STASH) found.unstashed.add(path)
    }
    if (paths) continue
    found.losses.push({
      kind: name === STASH ? 'stash' : 'branch',
      name: (folder && `${folder}: `) + (name === STASH ? 'stash' : name.replace('refs/heads/', '')),
      id,
      ...((isOwn || at >= TIPS_READ) && { minor: true }),
    })
  }
}

/** A file that a stash or a branch still holds as it was, as after `git stash apply`, needs no notice. */
export function markCommittedElsewhere({ store, comparison: { after } }: StepFacts, losses: StepLoss[]): void {
  const major = losses.filter(({ minor, name }) => !minor && !name.includes('\n')).slice(0, FILES_LOOKED_UP)
  for (const [folder, { refs, head }] of major.length > 0 ? after.repositories : []) {
    const here = major.filter(({ name }) => repositoryOf(name, after) === folder)
    const tips = allTips(readRefs(store, refs) ?? NO_REFS).filter(({ name, id }) => !isRemote(name) && id !== head)
    // A stash's parents hold what was staged, and the untracked files.
    const trees = tips
      .slice(0, TIPS_READ)
      .flatMap(({ name, id }) => (name === STASH ? [id, `${id}^2`, `${id}^3`] : [id]))
    const names = here.flatMap(({ name }) => trees.map((tree) => `${tree}:${toText(name.slice(folder.length))}`))
    const held = new Set(unlessGone(() => findBlobs(placeOf(after.workTree, folder), names))?.map((blob) => blob?.id))
    for (const loss of here) if (held.has(loss.id)) loss.minor = true
  }
}

/** An amend or a rebase replaces commits on purpose, with others that change the same files. The reflog has the old. */
function isRewritten({ after, commits }: RefChanges, { name }: SavedTip, old: CommitSummary[] | undefined): boolean {
  if (!commits.some(({ id }) => id === after.tips[name])) return false
  const isAlike = (one: CommitSummary): boolean =>
    one.files.size === 0 || commits.some(({ files }) => [...one.files.keys()].some((path) => files.has(path)))
  return !old?.length || old.some(isAlike)
}

/** Their paths, if their changes are in the work tree or a main branch, as after `stash pop` or a squash merge. */
function livesOn(
  { store, comparison }: StepFacts,
  { folder, place, after }: RefChanges,
  commits: CommitSummary[],
): BytePath[] | undefined {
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
    // A file that is there but too large to compare is taken to be the one that was in the stash.
    .filter(({ path }) => !comparison.after.skipped.has(path))
    .filter(({ after, copies }) => !copies.some((copy) => copy?.id === after?.id))
  const read = contentReader(
    store,
    comparison.after,
    doubtful.map(({ path, before, after, copies }) => [path, before, after, ...copies]),
  )
  const isKept = doubtful.every(({ before, after, copies }) => {
    const content = read(after)
    return (
      content && copies.some((copy) => copy && !isDestroyed({ base: read(before), before: content, after: read(copy) }))
    )
  })
  return isKept ? work.map(([path]) => folder + path) : undefined
}
