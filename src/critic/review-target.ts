import { UserError } from '../errors.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { loadPolicy, type PolicyInForce } from '../policy/in-force.js'
import { warn } from '../text/streams.js'
import { branchSubject, stagedSubject } from './git-subject.js'
import type { Review, ReviewOptions, ReviewTarget } from './library.js'
import { reviewListedTool } from './listed-tool.js'
import { review } from './review.js'
import type { Subject } from './subject.js'
import { toolSubject } from './tool-subject.js'
import { listedWriteTool } from './write-tool-names.js'

export async function reviewTarget(target: ReviewTarget, { cwd, feature }: ReviewOptions): Promise<Review> {
  const repository = requireRepository(cwd ?? process.cwd())
  const inForce = await loadPolicy(repository)
  for (const warning of inForce.warnings) warn(warning)
  // Callers in plain JavaScript can pass anything.
  const fields: Record<string, unknown> = { ...(typeof target === 'object' && target) }
  const listed = typeof fields.tool === 'string' && listedWriteTool(inForce.policy, fields.tool)
  if (listed) return reviewListedTool(repository, inForce.policy, listed, fields.input, { feature })
  return review(repository, inForce.policy, await subjectOf(repository, inForce, fields), { feature })
}

function subjectOf(repository: Repository, inForce: PolicyInForce, fields: Record<string, unknown>): Promise<Subject> {
  const { branch, staged, tool, input } = fields
  if (typeof branch === 'string') return branchSubject(repository, inForce, branch)
  if (typeof tool === 'string') return toolSubject(tool, input)
  if (staged === true) return stagedSubject(repository, inForce)
  throw new UserError('Say what to review: { branch: NAME }, { staged: true } or { tool: NAME, input }.')
}
