import { type BlobInfo, findBlobs, readBlob } from '../git/objects.js'
import { type GitPlace, splitLines, tryGit } from '../git/run.js'
import type { ParsedPolicy, ReadPolicy } from './parse.js'
import { defaultPolicy, POLICY_PATH, type Policy } from './schema.js'
import { unknownKeysWarning } from './unknown-keys.js'

const VERSIONS_SEARCHED = 50

export function policyBlobsAt(place: GitPlace, revisions: readonly string[]): (BlobInfo | undefined)[] {
  return findBlobs(
    place,
    revisions.map((revision) => `${revision}:${POLICY_PATH}`),
  )
}

export async function parsePolicyBlob(place: GitPlace, blob: BlobInfo): Promise<ParsedPolicy> {
  const { POLICY_SIZE_LIMIT, parsePolicy, policyTooLarge } = await import('./parse.js')
  return blob.size > POLICY_SIZE_LIMIT ? policyTooLarge(blob.size) : parsePolicy(readBlob(place, blob.id))
}

/** The policy in a blob, named by its id or as `REV:PATH`. Undefined if there is none. */
export async function policyNamed(place: GitPlace, name: string): Promise<ParsedPolicy | undefined> {
  const [blob] = findBlobs(place, [name])
  return blob && parsePolicyBlob(place, blob)
}

/** What holds of a policy that is already committed. Committing one takes more: it must have no problem at all. */
export const usablePart = (parsed: ParsedPolicy): ReadPolicy | undefined => ('policy' in parsed ? parsed : parsed.known)

export function invalidPolicyWarning(source: string, parsed: ParsedPolicy): string {
  const problem = 'problems' in parsed ? parsed.problems[0] : ''
  return `The policy on ${source} is invalid, so the last valid one holds. ${problem}`
}

export interface CommittedPolicy {
  policy: Policy
  /** Where it came from, in words: "origin/main", "the copy taken at install". */
  source: string
  /** False while the repository has had no valid policy of its own. */
  committed: boolean
  /** Why the version that should hold does not, or not all of it. */
  warnings: string[]
  unknownKeys?: string[] | undefined
}

/** The policy that a commit holds, with no local state: for a pull request's base, or a server's branch. */
export async function policyAt(place: GitPlace, commit: string, name: string): Promise<CommittedPolicy> {
  const parsed = await policyNamed(place, `${commit}:${POLICY_PATH}`)
  const usable = parsed && usablePart(parsed)
  if (usable) {
    const { policy, unknownKeys } = usable
    return { policy, source: name, committed: true, warnings: unknownKeysWarning(name, unknownKeys), unknownKeys }
  }
  const warnings = parsed ? [invalidPolicyWarning(name, parsed)] : []
  const older = parsed && (await lastValidPolicy(place, commit))
  if (older) return { policy: older.policy, source: older.commit.slice(0, 7), committed: true, warnings }
  return { policy: defaultPolicy(), source: 'the built-in defaults', committed: false, warnings }
}

/** The newest valid policy in a revision's history. */
export async function lastValidPolicy(
  place: GitPlace,
  revision: string,
): Promise<{ policy: Policy; commit: string } | undefined> {
  const history = ['rev-list', '--first-parent', `-${VERSIONS_SEARCHED}`, revision, '--', POLICY_PATH]
  const commits = splitLines(tryGit(place, history))
  const blobs = policyBlobsAt(place, commits)
  for (const [index, commit] of commits.entries()) {
    const blob = blobs[index]
    const usable = blob && usablePart(await parsePolicyBlob(place, blob))
    if (usable) return { policy: usable.policy, commit }
  }
  return undefined
}
