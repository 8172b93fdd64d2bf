import type { Finding } from '../scan/finding.js'

export type { Finding }

/** A branch, the index, or a call to an MCP write tool. */
export type ReviewTarget = { branch: string } | { staged: true } | { tool: string; input: unknown }

export interface ReviewOptions {
  /** A folder in the repository. The working directory by default. */
  cwd?: string
  /** The feature that proposes the change. Its kind sets the number of passes. */
  feature?: string
}

/** The Critic's review. Go ahead only when the verdict is `approved`. A tool is reviewed whether listed or not. */
export async function reviewChange(target: ReviewTarget, options: ReviewOptions = {}): Promise<Review> {
  return (await import('./review-target.js')).reviewTarget(target, options)
}

export type ReviewVerdict = 'approved' | 'rejected' | 'queued'

export interface Review {
  verdict: ReviewVerdict
  /** The model's own figure from 0 to 1, the lowest of several passes. Null where no model gave one. */
  confidence: number | null
  findings: Finding[]
  /** What decided it, as a fixed word such as `blocking-finding`, `low-confidence` or `timeout`. */
  cause: string
  /** The same for a person or an agent to read. */
  reason: string
  /** The item in the queue, where there is one. */
  queueId: string | null
}
