import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { AGENT_NAMES, AGENTS, type AgentName } from '../../catalog/catalog.js'
import type { Repository } from '../../git/repository.js'
import { ourCommand } from '../../state/installation.js'
import { listSome } from '../../text/words.js'
import { readOriginals } from './originals.js'
import { isWired } from './plan.js'

/** Whether the repository's root holds a file that only this agent reads. */
export function isUsed({ cwd }: Repository, agent: AgentName): boolean {
  const { files, switchFiles } = AGENTS[agent]
  return [...files.instructions, ...files.configuration, ...switchFiles].some((pattern) =>
    existsSync(join(cwd, pattern.replace('**/', ''))),
  )
}

/** The agents that the repository plainly uses and that nothing guards, and the command that wires them. */
export function unwiredAgents(repository: Repository): { problem: string; fix: string } | undefined {
  // Wiring that install wrote and that has gone since is a fault of its own.
  const recorded = readOriginals(repository).map(({ agent }) => agent)
  const agents = AGENT_NAMES.filter(
    (agent) => !isWired(repository, agent) && !recorded.includes(agent) && isUsed(repository, agent),
  )
  if (agents.length === 0) return undefined
  return {
    problem: `this repository has files for ${listSome(agents.map((agent) => AGENTS[agent].title))}, whose commands nothing guards`,
    fix: `${ourCommand(repository)} install ${agents.map((agent) => `--agent ${agent}`).join(' ')}`,
  }
}

const ON_WINDOWS =
  'The wiring needs sh. For a teammate on Windows outside WSL, an agent is either unguarded or denied every tool: see docs/agents.md.'

/** What install says last, having wired these agents. */
export function notesOnAgents(repository: Repository, wired: readonly string[]): string[] {
  const unwired = unwiredAgents(repository)
  return [
    ...(unwired ? [`Note: ${unwired.problem}. To guard them:\n  ${unwired.fix}`] : []),
    ...(wired.length > 0 ? [ON_WINDOWS] : []),
  ]
}
