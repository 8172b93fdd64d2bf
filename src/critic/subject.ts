import { createHash } from 'node:crypto'
import type { Change } from '../git/changes.js'
import type { Finding } from '../scan/finding.js'

/** One thing to judge, with what the local checks found in it. */
export interface Subject {
  kind: 'branch' | 'staged' | 'tool-call'
  /** The branch, the work tree whose index it is, or the tool. */
  name: string
  /** Names the content, so that a person's decision holds for that content and no other. */
  digest: string
  /** Not yet redacted. */
  diff: string
  /** Of the branch's own commits, oldest first. Not yet redacted. */
  messages: string[]
  findings: Finding[]
  /** What an approval of it records. Empty for a tool call. */
  changes: Change[]
  /** The commit that the changes were to go onto. */
  onto: string | null
  /** The commit that holds the changes, for a branch. */
  tip: string | null
}

export function digestOf(content: unknown): string {
  const sortingKeys = (_key: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  return createHash('sha256').update(JSON.stringify(content, sortingKeys)).digest('hex')
}
