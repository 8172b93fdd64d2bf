import { createHash } from 'node:crypto'
import * as v from 'valibot'
import { findBlobs, readBlob } from '../../git/objects.js'
import type { GitPlace } from '../../git/run.js'
import { changesSchema } from '../../policy/approved-versions.js'
import { APPROVALS_FOLDER } from '../../policy/paths.js'
import { parseJson } from '../../state/store.js'
import { decodeText } from '../../text/decode.js'

// Enough for 200,000 paths.
const SIZE_LIMIT = 32 * 2 ** 20
const commitId = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/))

const signedApprovalSchema = v.strictObject({
  version: v.literal(1),
  at: v.string(),
  by: v.string(),
  /** The default branch's commit that the change builds on, and its first ancestor. They name the repository. */
  onto: commitId,
  root: commitId,
  reason: v.string(),
  changes: changesSchema,
  signature: v.string(),
})

export type SignedApproval = v.InferOutput<typeof signedApprovalSchema>
export type Statement = Omit<SignedApproval, 'signature'>

/** What is signed. It is built from the values, so that a change of line ends or spacing alters nothing. */
export function signedText({ version, at, by, onto, root, reason, changes }: Statement): string {
  const listed = changes.map(({ path, from, to }) => ({ path, from, to }))
  return JSON.stringify({ version, at, by, onto, root, reason, changes: listed })
}

/** The name follows from what is signed, so a spent approval cannot come back under another. */
export function pathOf(statement: Statement): string {
  return `${APPROVALS_FOLDER}/${createHash('sha256').update(signedText(statement)).digest('hex').slice(0, 16)}.json`
}

/**
 * One line. On several, two approvals look so alike that git takes dropping one and adding the next for a rename,
 * and two branches that do so conflict.
 */
export function fileContent(statement: Statement, signature: string): string {
  return `${JSON.stringify({ ...JSON.parse(signedText(statement)), signature })}\n`
}

/** Undefined for a blob that is no approval. */
export function readSignedApproval(place: GitPlace, blobId: string): SignedApproval | undefined {
  const [blob] = findBlobs(place, [blobId])
  return blob && blob.size <= SIZE_LIMIT
    ? parseJson(decodeText(readBlob(place, blob.id)), signedApprovalSchema)
    : undefined
}
