import { findBlobs } from '../git/objects.js'
import { unlessGone } from './compare.js'
import { contentReader } from './contents.js'
import type { TreeChange } from './git.js'
import type { FoundLosses, StepFacts } from './losses.js'
import { type BytePath, toText } from './paths.js'
import { type RefChanges, readCommits } from './ref-changes.js'
import { allTips, idsOf, isTrunk, STASH, type Tip } from './refs.js'
import { isDestroyed } from './survival.js'

/** A step that strands more is tidying up. The rest are recorded unread, and get no notice. */
const TIPS_READ = 20

/** Adds the deleted branches and dropped stashes whose work is nowhere else. */
export function addLostCommits(facts: StepFacts, refs: RefChanges, found: FoundLosses): void {
  const { folder, after, commits, stranded } = refs
  // An amend or a rebase replaces commits on purpose, and the reflog has the old ones.
  const isRewritten = ({ name }: Tip): boolean => commits.some(({ id }) => id === after.tips[name])
  for (const [at, tip] of stranded.filter((tip) => !isRewritten(tip)).entries()) {
    const { name, id } = tip
    const isOwn = facts.own.commits.has(id)
    const paths = at < TIPS_READ ? livesOn(facts, refs, tip) : undefined
    if (!isOwn) for (const path of paths ?? []) found.inherited.add(path)
    if (paths) continue
    found.losses.push({
      kind: name === STASH ? 'stash' : 'branch',
      name: (folder && `${folder}: `) + (name === STASH ? 'stash' : name.replace('refs/heads/', '')),
      id,
      ...((isOwn || at >= TIPS_READ) && { minor: true }),
    })
  }
}

/** Its paths, if its changes are in the work tree or a main branch, as after `stash pop` or a squash merge. */
function livesOn(
  { store, comparison }: StepFacts,
  { folder, place, after }: RefChanges,
  tip: Tip,
): BytePath[] | undefined {
  const commits = readCommits(place, new Set([tip.id]), idsOf(allTips(after)))
  if (!commits?.length) return undefined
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
  const isKept = doubtful.every(({ before, after, copies }) => {
    const content = read(after)
    return (
      content && copies.some((copy) => copy && !isDestroyed({ base: read(before), before: content, after: read(copy) }))
    )
  })
  return isKept ? work.map(([path]) => folder + path) : undefined
}
