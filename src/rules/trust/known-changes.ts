import { type Change, diffCommits } from '../../git/changes.js'
import { commitsTouching } from '../../git/history.js'
import { liveApprovals } from '../approvals/live.js'
import { signedChanges } from '../approvals/signed.js'
import type { Update } from '../update.js'

const COMMITS_SEARCHED = 500

/** For each path, the changes that need no new approval: approved ones, backports, and those that a rebase replays. */
export function knownChanges(update: Update, files: readonly { path: string }[]): Map<string, Change[]> {
  const wanted = new Set(files.map(({ path }) => path))
  const { repository, from, to, trust } = update
  const range = { from: [from, ...trust.replayable], notFrom: [to] }
  const commits = commitsTouching(repository, range, [...wanted], COMMITS_SEARCHED)
  const elsewhere = diffCommits(repository, commits, (path) => wanted.has(path))
  const known = new Map<string, Change[]>()
  for (const change of [...liveApprovals(update, wanted), ...signedChanges(update, wanted), ...elsewhere]) {
    const ofPath = known.get(change.path)
    if (ofPath) ofPath.push(change)
    else known.set(change.path, [change])
  }
  return known
}
