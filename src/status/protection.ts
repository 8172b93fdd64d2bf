import type { Repository } from '../git/repository.js'
import type { Check } from '../install/check.js'
import { agentChecks } from '../install/checks/agents.js'
import { hookChecks } from '../install/checks/hooks.js'
import type { Policy } from '../policy/schema.js'
import { hasRuntime } from '../state/installation.js'

export interface Protection {
  /** Whether each hook has just refused a trial change, as in `doctor`. */
  hooks: boolean
  /** The agents whose wiring is sound. */
  agents: string[]
  faults: Check[]
}

const isFault = ({ status }: Check): boolean => status === 'fault'

export async function protectionOf(repository: Repository, policy: Policy): Promise<Protection> {
  const hookFaults = (await hookChecks(repository, policy)).filter(isFault)
  const agents = repository.workTree && hasRuntime(repository) ? await agentChecks(repository) : []
  return {
    hooks: hookFaults.length === 0,
    agents: agents.flatMap((check) => (isFault(check) ? [] : (check.name.match(/^agent (.*)/)?.[1] ?? []))),
    faults: [...hookFaults, ...agents.filter(isFault)],
  }
}
