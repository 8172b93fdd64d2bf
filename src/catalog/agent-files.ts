import type { AgentFiles } from './agent.js'
import { AGENTS } from './catalog.js'

/** Well-known agents that cannot be wired. Their files steer them all the same. */
const UNWIRED: Record<string, AgentFiles> = {
  Aider: { instructions: [], configuration: ['.aider.conf.yml'] },
  'Amazon Q': { instructions: ['.amazonq/rules/'], configuration: ['.amazonq/mcp.json'] },
  Amp: { instructions: ['AGENT.md'], configuration: ['.amp/settings.json', '.amp/plugins/'] },
  Augment: { instructions: ['.augment/rules/', '.augment-guidelines'], configuration: [] },
  Cline: { instructions: ['.clinerules', '.cline/skills/'], configuration: ['.cline/hooks/'] },
  Continue: { instructions: ['.continue/rules/', '.continue/prompts/'], configuration: ['.continue/mcpServers/'] },
  Crush: { instructions: ['CRUSH.md'], configuration: ['crush.json', '.crush.json'] },
  Goose: { instructions: ['.goosehints'], configuration: [] },
  Junie: { instructions: ['.junie/guidelines.md'], configuration: ['.junie/mcp/'] },
  'Kilo Code': { instructions: ['.kilocode/rules*/', '.kilocode/workflows/'], configuration: ['.kilocode/mcp.json'] },
  Kiro: { instructions: ['.kiro/steering/', '.kiro/agents/'], configuration: ['.kiro/hooks/', '.kiro/settings/'] },
  'Roo Code': {
    instructions: ['.roo/rules*/', '.roo/commands/', '.roorules*', '.roomodes'],
    configuration: ['.roo/mcp.json'],
  },
  Warp: { instructions: ['WARP.md'], configuration: [] },
  Windsurf: {
    instructions: ['.windsurfrules', '.windsurf/rules/', '.windsurf/workflows/', '.windsurf/skills/'],
    configuration: ['.windsurf/hooks.json'],
  },
}

/** By the agent's title. The first group holds what most agents read. */
export const FILES_BY_AGENT: Record<string, AgentFiles> = {
  'Most agents': {
    instructions: ['AGENTS.md', '**/.agents/skills/', '.agents/commands/', '.agents/rules/'],
    configuration: ['.mcp.json'],
  },
  ...Object.fromEntries(Object.values(AGENTS).map(({ title, files }) => [title, files])),
  ...UNWIRED,
}

export const INSTRUCTION_PATTERNS = Object.values(FILES_BY_AGENT).flatMap(({ instructions }) => instructions)
export const AGENT_FILE_PATTERNS = Object.values(FILES_BY_AGENT).flatMap((files) => [
  ...files.instructions,
  ...files.configuration,
])
