import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { diffTrees } from '../git/changes.js'
import { draftCommit } from '../git/objects.js'
import { mergeHeads, resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { git, runGit, splitLines, tryGit } from '../git/run.js'
import { automaticMerge } from '../git/three-way.js'
import { checksum } from '../text/checksum.js'

// A refused fast-forward leaves the incoming files staged, and the user's edits in MERGE_AUTOSTASH alone. A second try
// then stashes those incoming files, and older git writes that over the edits.

const AUTOSTASH = 'MERGE_AUTOSTASH'
// All worktrees share one stash list.
const markOf = ({ gitDir }: Repository): string => `(worktree ${checksum(gitDir)})`

// Reftable locks every ref while a hook runs, so a write would only wait. Its git never overwrites the autostash.
const refsAreLocked = ({ commonDir }: Repository): boolean => existsSync(join(commonDir, 'reftable'))

/** Copies the edits to the stash list. */
export function keepAutostash(repository: Repository, edits: string, tip: string): void {
  if (mergeHeads(repository).length > 0 || refsAreLocked(repository)) return
  runGit(repository, ['stash', 'store', '-m', `autostash before ${tip} ${markOf(repository)}`, edits])
}

/** The edits that a merge has put aside. On a second try, they are first made the user's own again. */
export function repairAutostash(repository: Repository, moves: readonly { id: string }[]): string | undefined {
  const held = resolveCommit(repository, AUTOSTASH)
  const head = held && resolveCommit(repository, 'HEAD')
  const tip = head && moves[0] && resolveCommit(repository, moves[0].id)
  if (!held || !head || !tip || mergeHeads(repository).length > 0) return held

  const tries = [...earlierTries(repository, head), { tip, stash: undefined }]
  if (tries[0]?.stash === held) return held
  const earlier = tries.find((attempt) => holdsIncoming(repository, held, head, attempt))
  if (!earlier) return held
  const edits = withoutIncoming(repository, held, { head, ...earlier })
  if (!refsAreLocked(repository)) runGit(repository, ['update-ref', AUTOSTASH, edits])
  return edits
}

interface Try {
  tip: string
  stash: string | undefined
}

function earlierTries(repository: Repository, head: string): Try[] {
  const entries = tryGit(repository, [
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--format=%P %H %gs',
    'refs/stash',
    '--',
  ])
  return splitLines(entries).flatMap((entry) => {
    const [, parent, stash, tip] = entry.match(/^(\w+) \w+ (\w+) autostash before (\w+) /) ?? []
    const isOurs = parent === head && entry.endsWith(markOf(repository))
    return isOurs && tip && resolveCommit(repository, tip) ? [{ tip, stash }] : []
  })
}

function holdsIncoming(repository: Repository, held: string, head: string, { tip, stash }: Try): boolean {
  const staged = new Map(diffTrees(repository, head, `${held}^2`).map(({ path, to }) => [path, to]))
  const found = diffTrees(repository, head, tip).map(({ path, to }) => staged.get(path) === to)
  // With no record of an earlier try, one matching file may be the user's own edit.
  return found.includes(true) && (stash !== undefined || !found.includes(false))
}

/** A stash of the earlier try's edits, and of whatever was edited since. */
function withoutIncoming(repository: Repository, held: string, { head, tip, stash }: Try & { head: string }): string {
  const treeOf = (commit: string): string => git(repository, ['rev-parse', `${commit}^{tree}`])
  if (stash && [held, `${held}^2`].every((commit) => treeOf(commit) === treeOf(tip))) return stash
  const onTip = (commit: string): string => draftCommit(repository, treeOf(commit), [tip])
  const [files, index] = ['', '^2'].map((part) =>
    automaticMerge(repository, onTip(stash ? `${stash}${part}` : head), onTip(`${held}${part}`)),
  )
  return files && index ? draftCommit(repository, files, [head, draftCommit(repository, index, [head])]) : held
}
