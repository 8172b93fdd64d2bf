import { type Change, diffCommits, diffTrees, objectIdOf } from '../../git/changes.js'
import { commitsTouching } from '../../git/history.js'
import { findBlobs } from '../../git/objects.js'
import { type MergeContents, withContentMerger } from '../../git/three-way.js'
import { stepsExplain } from '../trust/trusted-content.js'
import type { Update } from '../update.js'

const COMMITS_SEARCHED = 500

/**
 * The changes in an update that are these signed ones, replayed over other edits of the same file. After a rebase or
 * a squash the signed content is in no commit, so a fresh clone and the server do not have it to merge with.
 */
export function replayedChanges(update: Update, signed: readonly Change[]): Change[] {
  const { repository, from, to } = update
  const edits = signed.flatMap(({ path, from, to }) => (from && to ? { path, id: objectIdOf(to) } : []))
  const blobs = findBlobs(
    repository,
    edits.map(({ id }) => id),
  )
  const paths = new Set(edits.filter((_, index) => !blobs[index]).map(({ path }) => path))
  if (paths.size === 0) return []
  const isWanted = (path: string): boolean => paths.has(path)
  const commits = commitsTouching(repository, { from: [to], notFrom: [from] }, [...paths], COMMITS_SEARCHED, {
    merges: true,
  })
  const made = [...diffTrees(repository, from, to, isWanted), ...diffCommits(repository, commits, isWanted)]
  return withContentMerger(repository, (merge) =>
    made.filter((change) =>
      isReplayOf(
        change,
        signed.filter(({ path }) => path === change.path),
        merge,
      ),
    ),
  )
}

function isReplayOf({ from, to }: Change, signed: readonly Change[], merge: MergeContents): boolean {
  return [...new Set(signed.map((step) => step.from))].some((start) => {
    // Taking the other edits out again must give the signed content, and putting them back must give this.
    const original = merge(from, to, start)
    return original && stepsExplain([start], signed, original, () => undefined) && merge(start, from, original) === to
  })
}
