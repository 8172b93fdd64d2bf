import { dirname } from 'node:path'
import { isExecutable, realPathOf } from '../../fs/files.js'
import { activeHooksFolder } from '../../git/hook-scripts.js'
import type { Repository } from '../../git/repository.js'
import type { Policy } from '../../policy/schema.js'
import { hasRuntime, programCommand } from '../../state/installation.js'
import { type Check, fault, ok } from '../check.js'
import { shown } from '../file-steps.js'
import { probeHooks } from '../probe.js'
import { findHost, findServerHook, PRE_RECEIVE } from '../server/hosts.js'
import { gitoliteSteps } from '../server/plan.js'

/** Why a push would not reach our hook. Undefined where it would. */
export function serverWiringFault(repository: Repository): Check | undefined {
  const host = findHost(repository)
  const file = findServerHook(repository, host)
  const unguarded = (detail: string, fix = `${programCommand()} install`): Check =>
    fault(PRE_RECEIVE, `not guarded: ${detail}`, fix)
  if (!file && host.isManaged && hasRuntime(repository))
    return unguarded('gitolite does not run our hook yet', gitoliteSteps(repository))
  if (!file) return unguarded(`our hook is not among those that ${host.title} runs for a push`)
  if (!isExecutable(file)) return unguarded(`${shown(file)} is not executable`)
  if (host.title !== 'Gitea') return undefined
  const dispatcher = dirname(file).replace(/\.d$/, '')
  return isExecutable(dispatcher) && realPathOf(dirname(dispatcher)) === activeHooksFolder(repository)
    ? undefined
    : unguarded(`git does not run ${shown(dispatcher)}`, 'unset core.hooksPath, and run: gitea admin regenerate hooks')
}

export async function serverChecks(repository: Repository, policy: Policy): Promise<Check[]> {
  const wiring = serverWiringFault(repository)
  const host = findHost(repository)
  const file = findServerHook(repository, host)
  if (wiring || !file) return wiring ? [wiring] : []
  const probes = await probeHooks(repository, policy, [{ name: PRE_RECEIVE, file }])
  return probes.map(({ name, refused, output }) =>
    refused
      ? ok(name, `refused a trial ${refused}, from ${shown(file)}, which ${host.title} runs`)
      : fault(name, `did not refuse a trial push: ${output}`, `${programCommand()} install`),
  )
}
