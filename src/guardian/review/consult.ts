import type * as v from 'valibot'
import { askModel, type ModelAnswer, modelSetup } from '../../model/ask.js'
import { policyFor } from '../../policy/shortcut.js'
import { safeguardContext } from '../../safeguards/run.js'
import { defaultConfig } from '../config/schema.js'
import type { Guardian } from '../memory.js'
import { type Material, requestData } from './request.js'

/** Shorter than the time after which a background review counts as killed. */
const DEADLINE_MS = 4 * 60_000

/** Asks Guardian's model, which has no tools, about a subject. */
export async function consult<Answer>(
  guardian: Guardian,
  instructions: string,
  subject: Material,
  shape: v.GenericSchema<unknown, Answer>,
): Promise<ModelAnswer<Answer>> {
  const policy = await policyFor(guardian.repository)
  const setup = modelSetup(policy)
  // Guardian's default model is Anthropic's, which another maker's server does not have.
  const followsPolicy =
    setup.ready && setup.backend === 'openai' && guardian.config.model.toLowerCase() === defaultConfig().model
  return askModel(policy, {
    instructions,
    data: requestData(guardian, subject),
    shape,
    model: followsPolicy ? policy.model.name : guardian.config.model,
    deadlineMs: DEADLINE_MS,
    context: safeguardContext(guardian.repository),
  })
}
