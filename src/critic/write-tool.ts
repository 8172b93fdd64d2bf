import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import type { Review } from './library.js'
import { listedWriteTool, writeToolsUnderReview } from './write-tool-names.js'

/**
 * The review of a call to an MCP write tool, or undefined, having loaded nothing more, for a tool that the policy
 * does not list. With no answer from the model within `deadlineMs`, the call is queued.
 */
export async function reviewToolCall(
  repository: Repository,
  policy: Policy,
  toolName: string,
  input: unknown,
  { deadlineMs }: { deadlineMs?: number } = {},
): Promise<Review | undefined> {
  const tool = listedWriteTool(policy, toolName)
  if (tool === undefined) return undefined
  const due = deadlineMs === undefined ? undefined : performance.now() + deadlineMs
  const { refusalByGate, reviewListedTool } = await import('./listed-tool.js')
  return writeToolsUnderReview(policy).includes(tool)
    ? reviewListedTool(repository, policy, tool, input, { due })
    : refusalByGate(repository, tool)
}
