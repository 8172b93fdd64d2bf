import { join } from 'node:path'
import { lastCallOf } from '../../agents/traces.js'
import { AGENT_NAMES, AGENTS, type AgentName } from '../../catalog/catalog.js'
import { messageOf } from '../../errors.js'
import type { Repository } from '../../git/repository.js'
import { hasRuntime, ourCommand } from '../../state/installation.js'
import { listSome } from '../../text/words.js'
import { readOriginals } from '../agents/originals.js'
import { bytesOf, mentionsUs, parseSettings, readSettingsFile, unwiredEvents } from '../agents/settings.js'
import { switchedOff, unreadableForm } from '../agents/switches.js'
import type { Check } from '../check.js'

export async function agentChecks(repository: Repository): Promise<Check[]> {
  const checks = AGENT_NAMES.flatMap((agent) => {
    const finding = examine(repository, agent)
    return finding ? [{ name: `agent ${agent}`, ...finding }] : []
  })
  const detail = `none is wired; add one with: ${ourCommand(repository)} install --agent claude`
  return checks.length > 0 ? checks : [{ name: 'agents', status: 'ok', detail }]
}

function examine(repository: Repository, agent: AgentName): Omit<Check, 'name'> | undefined {
  const name = AGENTS[agent].wiring.file
  const file = join(repository.cwd, name)
  const wasWired = readOriginals(repository).some((original) => original.file === file)
  if (!wasWired && !mentionsUs(bytesOf(file))) return undefined
  const install = `${ourCommand(repository)} install --agent ${agent}`
  const lastCall = lastCallOf(repository, agent)
  const called = lastCall ? `last called us at ${lastCall.toISOString()}` : 'has never called us'
  const fault = (problem: string, fix: string) => ({
    status: 'fault' as const,
    detail: `${problem}; it ${called}`,
    fix,
  })
  try {
    const bytes = readSettingsFile(file, agent) ?? Buffer.alloc(0)
    const missing = unwiredEvents(parseSettings(bytes, agent), agent).map(({ event }) => event)
    if (missing.length > 0) return fault(`in ${name}, our hook is missing or altered for ${listSome(missing)}`, install)
    if (!hasRuntime(repository))
      return fault(`${name} is wired, but this clone has no runtime, so every call passes`, install)
    const off = switchedOff(repository, agent)
    if (off) return fault(`${off} switches our hooks off`, `remove ${off}`)
    const form = unreadableForm(bytes, agent)
    if (form) return fault(form, `save ${name} as plain JSON in UTF-8`)
  } catch (error) {
    return { status: 'fault', detail: messageOf(error), fix: `mend ${name}, then run: ${install}` }
  }
  const detail = `wired in ${name}; it ${called}`
  return lastCall
    ? { status: 'ok', detail }
    : { status: 'warning', detail, fix: `start ${agent} here, and ${AGENTS[agent].trust}` }
}
