import { join } from 'node:path'
import { activeHooksFolder, HOOK_NAMES, isOurScript } from '../../git/hook-scripts.js'
import type { Repository } from '../../git/repository.js'
import type { Policy } from '../../policy/schema.js'
import { hasRuntime, programCommand, readInstallation } from '../../state/installation.js'
import { stateFolderOf } from '../../state/store.js'
import type { Check } from '../check.js'
import { isExecutable, isWritable, shown, textOf } from '../file-steps.js'
import { probeHooks } from '../probe.js'
import { appendedTo } from '../scripts.js'
import { hasAlias } from '../wiring-config.js'

export async function hookChecks(repository: Repository, policy: Policy): Promise<Check[]> {
  // The alias and the installed copy may be what is broken.
  const fix = `${programCommand()} install`
  const fault = (name: string, detail: string): Check => ({ name, status: 'fault', detail, fix })
  if (!hasRuntime(repository))
    return [fault('runtime', 'safety-hooks is not installed here, so this repository is not guarded')]

  const checks = [runtimeCheck(repository, fix)]
  if (!hasAlias(repository))
    checks.push(fault('config', 'git does not read our config, so "git safety-hooks" is missing'))
  const folder = activeHooksFolder(repository)
  const misplaced = HOOK_NAMES.flatMap((name) => {
    const file = join(folder, name)
    const content = textOf(file)
    if (!isOurScript(content))
      return [fault(name, `not guarded: git runs ${shown(file)}, which is ${content ? 'not ours' : 'missing'}`)]
    if (!isExecutable(file)) return [fault(name, `not guarded: ${shown(file)} is not executable`)]
    return appendedTo(content) ? [fault(name, `lines were added to ${shown(file)}, where they never run`)] : []
  })
  const sound = HOOK_NAMES.filter((name) => misplaced.every((check) => check.name !== name))
  const probes = (await probeHooks(repository, policy, folder, sound)).map(
    ({ name, refused, output }): Check =>
      refused
        ? { name, status: 'ok', detail: `refused a trial ${refused} change` }
        : fault(name, `did not refuse a trial change: ${output}`),
  )
  return [...checks, ...misplaced, ...probes]
}

function runtimeCheck(repository: Repository, fix: string): Check {
  const name = 'runtime'
  const state = stateFolderOf(repository)
  const version = readInstallation(repository)?.version ?? 'an unknown version'
  if (!isWritable(state)) {
    return {
      name,
      status: 'fault',
      detail: `${shown(state)} is read-only, so no log or approval is kept`,
      fix: 'make that folder writable',
    }
  }
  if (version !== PROGRAM_VERSION)
    return { name, status: 'warning', detail: `the hooks run ${version}, and this is ${PROGRAM_VERSION}`, fix }
  return { name, status: 'ok', detail: `${version} in ${shown(state)}` }
}
