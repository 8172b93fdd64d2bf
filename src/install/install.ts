import { join } from 'node:path'
import { UserError } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import { activeHooksFolder, hooksThatAreOff } from '../git/hook-scripts.js'
import { listRefs } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { refreshFilter } from '../hooks/filter/refresh.js'
import { serverDefaultBranch } from '../hooks/server/policy.js'
import { loadPolicy } from '../policy/in-force.js'
import { openStore } from '../state/store.js'
import { planAgentUnwiring, planAgentWiring } from './agents/plan.js'
import { serverWiringFault } from './checks/server.js'
import type { Step } from './file-steps.js'
import { removeStep, shown, together } from './file-steps.js'
import { chooseDefaultBranch, planFirstPolicy } from './first-policy.js'
import { rolesOf } from './roles.js'
import { planRuntime, RUNTIME_ENTRIES } from './runtime.js'
import { planSharing } from './sharing.js'
import { intendedHooksFolder, planUnwiring, planWiring } from './wiring.js'

export interface InstallOptions {
  agents: readonly string[]
  hooksOnly: boolean
}

export async function planInstall(repository: Repository, { agents, hooksOnly }: InstallOptions): Promise<Step[]> {
  const inForce = await loadPolicy(repository)
  const { client } = rolesOf(repository)
  const defaultBranch = client
    ? chooseDefaultBranch(repository, inForce)
    : serverDefaultBranch(repository, listRefs(repository, ['refs/heads']))
  return [
    ...planSharing(repository),
    ...planRuntime(repository, defaultBranch),
    ...(client ? planFirstPolicy(repository, inForce, defaultBranch, hooksOnly) : []),
    ...planWiring(repository, agents),
    ...planAgentWiring(repository, agents),
  ]
}

/** Compiles the filter, and makes sure that git really uses what was written. */
export async function finishInstall(repository: Repository): Promise<void> {
  const { server, client } = rolesOf(repository)
  const fault = server ? serverWiringFault(repository) : undefined
  if (fault) throw new UserError(`This server is ${fault.detail}.\n${fault.fix}`)
  if (!client) return
  refreshFilter(repository, await loadPolicy(repository))
  const active = activeHooksFolder(repository)
  if (active === realPathOf(intendedHooksFolder(repository))) return
  const when = hooksThatAreOff(repository).length === 0 ? ' under a git older than 2.54' : ''
  throw new UserError(
    `This work tree is NOT guarded${when}: git takes its hooks from ${shown(active)}, by a core.hooksPath that ` +
      "outranks the repository's own config. Find it with: git config --show-origin --get-all core.hooksPath",
  )
}

export function planUninstall(repository: Repository, purge: boolean): Step[] {
  const state = openStore(repository).folder
  const program = RUNTIME_ENTRIES.flatMap((entry) => removeStep(join(state, entry)))
  return [
    ...planAgentUnwiring(repository),
    ...planUnwiring(repository),
    ...(purge ? removeStep(state) : together(`remove the program from ${shown(state)}`, program)),
  ]
}
