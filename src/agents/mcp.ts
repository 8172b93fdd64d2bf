import type { Review } from '../critic/library.js'
import { reviewToolCall } from '../critic/write-tool.js'
import type { Repository } from '../git/repository.js'
import { policyFor } from '../policy/shortcut.js'
import { printable, truncate } from '../text/printable.js'
import { redact } from '../text/redact.js'

/** Well inside the time that the wiring asks the agent to wait, after which it would run the call. */
const REVIEW_DEADLINE_MS = 45_000
const FINDINGS_SHOWN = 5
const LINE_LIMIT = 1_000

/** Why the Critic does not let an MCP tool run, or undefined if it does. */
export async function refusalOfMcpCall(
  project: Repository,
  { name, input }: { name: string; input: unknown },
): Promise<string | undefined> {
  const review = await reviewToolCall(project, await policyFor(project), name, input, {
    deadlineMs: REVIEW_DEADLINE_MS,
  })
  if (!review || review.verdict === 'approved') return undefined
  const lines = [
    `safety-hooks: ${review.cause === 'gate-closed' ? 'the gate stopped' : `the Critic ${review.verdict}`} this call to ${name}`,
    review.reason,
    ...review.findings
      .slice(0, FINDINGS_SHOWN)
      .map(({ file, line, message }) => `- ${[file, line].filter(Boolean).join(':')} ${message}`),
    adviceOn(review),
  ]
  return lines.map((line) => truncate(printable(redact(line)), LINE_LIMIT)).join('\n')
}

function adviceOn({ verdict, cause }: Review): string {
  if (cause === 'gate-closed') return 'Tell the user. No call to this tool passes until they reopen the gate.'
  return verdict === 'queued'
    ? 'Tell the user. Once they accept it, the same call with the same arguments passes.'
    : 'Fix what it found before you call again.'
}
