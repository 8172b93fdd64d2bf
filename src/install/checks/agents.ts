import { join } from 'node:path'
import { lastCallOf, unknownToolsOf } from '../../agents/traces.js'
import { AGENT_NAMES, AGENTS, type AgentName, HOOK_SCRIPT } from '../../catalog/catalog.js'
import { messageOf } from '../../errors.js'
import type { Repository } from '../../git/repository.js'
import { hasRuntime, ourCommand } from '../../state/installation.js'
import { listSome } from '../../text/words.js'
import { hookScriptIsWhole } from '../agents/hook-script.js'
import { readOriginals } from '../agents/originals.js'
import { alteredParts } from '../agents/plan.js'
import { bytesOf, fingerprintOf, mentionsUs, readSettingsFile } from '../agents/settings.js'
import { settingsReader, unreadableForm } from '../agents/switches.js'
import { unwiredAgents } from '../agents/unwired.js'
import { type Check, fault, ok, warning } from '../check.js'
import { hasConditionalInclude, includeFormFor } from '../wiring-config.js'

export async function agentChecks(repository: Repository): Promise<Check[]> {
  const checks = AGENT_NAMES.flatMap((agent) => examine(repository, agent) ?? [])
  const unwired = unwiredAgents(repository)
  if (unwired) checks.push(warning('agents', unwired.problem, unwired.fix))
  const detail = `none is wired; add one with: ${ourCommand(repository)} install --agent claude`
  return checks.length > 0 ? checks : [ok('agents', detail)]
}

function examine(repository: Repository, agent: AgentName): Check | undefined {
  const title = `agent ${agent}`
  const { wiring, switchedOff, trust } = AGENTS[agent]
  const name = wiring.file
  const file = join(repository.cwd, name)
  const wasWired = readOriginals(repository).some((original) => original.file === file)
  if (!wasWired && !mentionsUs(bytesOf(file))) return undefined
  const install = `${ourCommand(repository)} install --agent ${agent}`
  const lastCall = lastCallOf(repository, agent)
  const called = lastCall ? `last called us at ${lastCall.toISOString()}` : 'has never called us'
  const broken = (problem: string, fix: string): Check => fault(title, `${problem}; it ${called}`, fix)
  let isEarlier: boolean
  try {
    const bytes = readSettingsFile(file, agent) ?? Buffer.alloc(0)
    isEarlier = wiring.kind === 'settings' && wiring.earlier.includes(fingerprintOf(bytes, wiring))
    const altered = isEarlier ? [] : alteredParts(bytes, agent)
    if (altered.length > 0)
      return broken(`in ${name}, our hook is missing or altered for ${listSome(altered)}`, install)
    if (!isEarlier && !hookScriptIsWhole(repository)) return broken(`${HOOK_SCRIPT} is missing or altered`, install)
    if (!hasRuntime(repository))
      return broken(`${name} is wired, but this clone has no runtime, so every call passes`, install)
    const off = switchedOff(settingsReader(repository))
    if (off) return broken(`${off} switches our hooks off`, `remove ${off}`)
    const form = unreadableForm(bytes, agent)
    if (form) return broken(form, `save ${name} as plain JSON in UTF-8`)
  } catch (error) {
    return fault(title, messageOf(error), `fix ${name}, then run: ${install}`)
  }
  const unknown = unknownToolsOf(repository, agent)
  const detail = [
    `wired in ${name}`,
    ...(isEarlier
      ? [
          'an earlier release wrote that, and new wiring also covers tools that we do not know and installs in fresh clones',
        ]
      : []),
    `it ${called}`,
    ...(unknown.length > 0
      ? [`these tools of its are unknown to us, so they get a snapshot but are not judged: ${unknown.join(', ')}`]
      : []),
  ].join('; ')
  if (AGENTS[agent].refusesConditionalIncludes && hasConditionalInclude(repository) && !isEarlier) {
    const first =
      includeFormFor(repository, [agent]) === 'plain'
        ? ''
        : 'take your own include.path out of .git/config, and put it back with git config --add after: '
    return warning(title, `${detail}; it makes no worktree while git's config has our includeIf`, first + install)
  }
  if (isEarlier) return warning(title, detail, install)
  return lastCall ? ok(title, detail) : warning(title, detail, `start ${agent} here, and ${trust}`)
}
