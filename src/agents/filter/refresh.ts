import { refreshFilter } from '../../hooks/filter/refresh.js'
import { loadPolicy } from '../../policy/in-force.js'
import { type AgentCall, projectOf } from '../agent-call.js'

/** Compiles the policy again, which otherwise waits for the next git hook. Never throws. */
export async function refreshFilterFor({ cwd }: AgentCall): Promise<void> {
  try {
    const project = projectOf(cwd)
    if (project) refreshFilter(project, await loadPolicy(project))
  } catch {
    // The call has its answer, and the filter goes on handing over.
  }
}
