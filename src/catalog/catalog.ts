import { UserError } from '../errors.js'
import type { Agent } from './agent.js'
import { claude } from './agents/claude.js'
import { codex } from './agents/codex.js'
import { copilot } from './agents/copilot.js'
import { cursor } from './agents/cursor.js'
import { droid } from './agents/droid.js'
import { gemini } from './agents/gemini.js'
import { opencode } from './agents/opencode.js'
import { pi } from './agents/pi.js'
import { qwen } from './agents/qwen.js'

/** To add an agent, write its descriptor in agents/ and name it here. Every other list is derived from this one. */
export const AGENTS = { claude, codex, gemini, cursor, copilot, opencode, qwen, pi, droid } satisfies Record<
  string,
  Agent
>

export type AgentName = keyof typeof AGENTS
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[]

export function requireAgentName(name: string): AgentName {
  const known = AGENT_NAMES.find((candidate) => candidate === name)
  if (known) return known
  throw new UserError(`There is no agent "${name}". Choose from: ${AGENT_NAMES.join(', ')}.`)
}

/** One list from every agent's, without repeats. */
export function fromEveryAgent<Item>(listOf: (agent: Agent) => readonly Item[]): Item[] {
  return [...new Set(Object.values(AGENTS).flatMap(listOf))]
}

/** The committed script that every agent's wiring runs, from a work tree's root. */
export const HOOK_SCRIPT = '.vault-rsi/agent-hook.sh'

export const SESSION_VARIABLES = fromEveryAgent(({ variables }) => (variables.session ? [variables.session] : []))
export const AGENT_VARIABLES = [...SESSION_VARIABLES, ...fromEveryAgent(({ variables }) => variables.markers)]

/** The source of a regular expression for these paths of the catalog's. */
export function anyOfPaths(paths: readonly string[]): string {
  return `(?:${paths.join('|').replaceAll('.', '\\.').replaceAll('*', '[^/]+')})`
}
