import { stateObstacles } from '../gate/check.js'
import { enableCommand, logClosedGate } from '../gate/closed.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { contextUnlessNewer } from '../safeguards/run.js'
import type { Review } from './library.js'
import { type ReviewSettings, review } from './review.js'
import { toolSubject } from './tool-subject.js'

/** A write tool has no flag, so only a tripped gate closes it. The refusal is no review, and is not counted as one. */
export function refusalByGate(repository: Repository, tool: string): Review | undefined {
  const obstacles = stateObstacles(repository)
  if (obstacles.length === 0) return undefined
  logClosedGate(tool, obstacles, contextUnlessNewer(repository))
  const why = obstacles.map((obstacle) => obstacle.why).join('; ')
  const reason = `The gate is closed, and with it ${tool}. ${why}. A person reopens it with: ${enableCommand(repository)}`
  return { verdict: 'rejected', confidence: null, findings: [], cause: 'gate-closed', reason, queueId: null }
}

export async function reviewListedTool(
  repository: Repository,
  policy: Policy,
  tool: string,
  input: unknown,
  settings: ReviewSettings,
): Promise<Review> {
  const result =
    refusalByGate(repository, tool) ?? (await review(repository, policy, await toolSubject(tool, input), settings))
  // A review takes a while, and the gate may have closed in it.
  return (result.verdict === 'approved' && refusalByGate(repository, tool)) || result
}
