import { join } from 'node:path'
import { isExecutable, isWritable } from '../../fs/files.js'
import { readConfig } from '../../git/config.js'
import {
  activeHooksFolder,
  configHookName,
  HOOK_NAMES,
  type HookName,
  hasConfigHooks,
  isOurScript,
  runsOurConfigHook,
} from '../../git/hook-scripts.js'
import type { Repository } from '../../git/repository.js'
import type { Policy } from '../../policy/schema.js'
import { hasRuntime, programCommand, readInstallation } from '../../state/installation.js'
import { stateFolderOf } from '../../state/store.js'
import { type Check, fault, ok, warning } from '../check.js'
import { ALL_HOOK_FILES, configHookFile } from '../config-hooks.js'
import { isPresent, shown, textOf } from '../file-steps.js'
import { ourFolderOf } from '../our-folder.js'
import { probeHooks } from '../probe.js'
import { rolesOf } from '../roles.js'
import { appendedTo } from '../scripts.js'
import { unsharedPaths } from '../sharing.js'
import { serverChecks } from './server.js'

// The alias and the installed copy may be what is broken.
const reinstall = (): string => `${programCommand()} install`
const needsInstall = (name: string, detail: string): Check => fault(name, detail, reinstall())

export async function hookChecks(repository: Repository, policy: Policy): Promise<Check[]> {
  if (!hasRuntime(repository))
    return [needsInstall('runtime', 'safety-hooks is not installed here, so this repository is not guarded')]
  const { server, client } = rolesOf(repository)
  return [
    runtimeCheck(repository),
    ...(readConfig(repository).has('alias.safety-hooks')
      ? []
      : [needsInstall('config', 'git does not read our config, so "git safety-hooks" is missing')]),
    ...(client ? await clientChecks(repository, policy) : []),
    ...(server ? await serverChecks(repository, policy) : []),
  ]
}

async function clientChecks(repository: Repository, policy: Policy): Promise<Check[]> {
  const checks: Check[] = []
  const folder = activeHooksFolder(repository)
  const config = readConfig(repository)
  const allFiles = isPresent(join(ourFolderOf(repository), ALL_HOOK_FILES))
  const scripts: { name: HookName; file: string }[] = []
  for (const name of HOOK_NAMES) {
    const file = join(folder, name)
    const inConfig = runsOurConfigHook(repository, name)
    const needsFile = !inConfig || allFiles || name !== 'reference-transaction'
    const problem = needsFile ? problemOfFile(file) : undefined
    if (inConfig) scripts.push({ name, file: configHookFile(repository, name) })
    if (needsFile && !problem) scripts.push({ name, file })
    const isSwitchedOff = [name, configHookName(name)].some((hook) => config.has(`hook.${hook}.enabled`))
    if (!inConfig && isSwitchedOff && hasConfigHooks(repository))
      checks.push({ name, status: problem ? 'fault' : 'warning', ...SWITCHED_OFF })
    else if (problem)
      checks.push(needsInstall(name, `not guarded${inConfig ? ' under a git older than 2.54' : ''}: ${problem}`))
    else if (needsFile && appendedTo(textOf(file)))
      checks.push(needsInstall(name, `lines were added to ${shown(file)}, where they never run`))
  }
  const probes = await probeHooks(repository, policy, scripts)
  for (const name of new Set(probes.map((probe) => probe.name))) {
    const own = probes.filter((probe) => probe.name === name)
    const failed = own.find(({ refused }) => !refused)
    checks.push(
      failed
        ? needsInstall(name, `did not refuse a trial change: ${failed.output}`)
        : ok(name, `refused a trial ${own[0]?.refused} change`),
    )
  }
  return checks
}

const SWITCHED_OFF = {
  detail: "git's config switches our hook off",
  fix: "unset what this lists: git config --show-origin --get-regexp '^hook\\..*\\.enabled$'",
}

function problemOfFile(file: string): string | undefined {
  const content = textOf(file)
  if (!isOurScript(content)) return `git runs ${shown(file)}, which is ${content ? 'not ours' : 'missing'}`
  return isExecutable(file) ? undefined : `${shown(file)} is not executable`
}

function runtimeCheck(repository: Repository): Check {
  const [name, fix] = ['runtime', reinstall()]
  const state = stateFolderOf(repository)
  const version = readInstallation(repository)?.version ?? 'an unknown version'
  if (!isWritable(state)) {
    return fault(name, `${shown(state)} is read-only, so no log or approval is kept`, 'make that folder writable')
  }
  if (unsharedPaths(repository).length > 0) {
    const detail = `${shown(state)} is closed to the others whom core.sharedRepository lets in, so they cannot approve`
    return fault(name, detail, fix)
  }
  if (version !== PROGRAM_VERSION) return warning(name, `the hooks run ${version}, and this is ${PROGRAM_VERSION}`, fix)
  return ok(name, `${version} in ${shown(state)}`)
}
