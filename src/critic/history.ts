import { diffTrees } from '../git/changes.js'
import { emptyTree } from '../git/objects.js'
import { type GitPlace, git, splitLines } from '../git/run.js'
import type { Finding, ScannedFile } from '../scan/finding.js'
import { findPersonalData } from '../scan/personal-data.js'
import { wholeFile } from '../scan/scan.js'
import { findSecrets } from '../scan/secrets.js'
import { readPatch, unreadFinding } from './patch.js'
import { findSteering } from './steering.js'
import { isBlocking } from './verdict.js'

const COMMIT_LIMIT = 200

export interface BranchCommit {
  id: string
  parents: string[]
  message: string
}

/** The commits that a branch would bring, the newest first. It stops one past the limit. */
export function branchCommits(place: GitPlace, tip: string, known: readonly string[]): BranchCommit[] {
  const format = ['--no-commit-header', '--format=%x00%H %P%n%B', `--max-count=${COMMIT_LIMIT + 1}`]
  return splitLines(git(place, ['rev-list', ...format, tip, '--not', ...known, '--']), '\0').map((commit) => {
    const [header = '', ...message] = commit.split('\n')
    const [id = '', ...parents] = header.trim().split(' ')
    return { id, parents, message: message.join('\n').trimEnd() }
  })
}

/** Merging brings a branch's commits too, so a secret that a later commit took out again would still arrive. */
export async function historyFindings(
  place: GitPlace,
  commits: readonly BranchCommit[],
  final: readonly ScannedFile[],
): Promise<Finding[]> {
  if (commits.length > COMMIT_LIMIT) {
    return [
      unreadFinding('(history)', `The branch is too large to be read whole: the limit is ${COMMIT_LIMIT} commits.`),
    ]
  }
  const finalPaths = new Set(final.map(({ path }) => path))
  const finalLines = new Set(final.flatMap(({ added }) => added.map(({ text }) => text)))
  const findings: Finding[] = []
  for (const { id, parents, message } of commits) {
    const [parent = emptyTree(place), otherParent] = parents
    // What a merge brings in is either on the target already or among these commits.
    const patch =
      commits.length === 1 || otherParent ? undefined : readPatch(place, parent, id, diffTrees(place, parent, id))
    const dropped = patch?.files.map(({ path, added, binary }) => ({
      path,
      binary,
      added: added.filter(({ text }) => !finalLines.has(text)),
    }))
    const said = wholeFile('(commit message)', message)
    const files = [said, ...(dropped ?? [])]
    // Only what blocks, since an address is ordinary in a commit message.
    const personal = files.flatMap((file) => (file.binary ? [] : findPersonalData(file).filter(isBlocking)))
    const unread = patch?.unread.filter(({ file }) => !finalPaths.has(file)) ?? []
    for (const finding of [...(await findSecrets(files)), ...personal, ...unread, ...findSteering(said)]) {
      findings.push({ ...finding, message: `${finding.message} It is in the history, at commit ${id.slice(0, 7)}.` })
    }
  }
  return findings
}
