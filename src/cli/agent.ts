import type { Command } from 'commander'
import { runAgentHook } from '../agents/entry.js'
import { AGENT_NAMES } from '../catalog/catalog.js'

export function register(command: Command): void {
  command
    .description("answer a coding agent's hook; its payload comes on stdin")
    .argument('<name>', AGENT_NAMES.join(', '))
    .action((name: string) => runAgentHook(name))
}
