import type { PluginWiring } from '../../catalog/agent.js'
import { AGENTS, type AgentName, HOOK_SCRIPT } from '../../catalog/catalog.js'
import { hookCommand, LONG_SECONDS } from './wiring.js'

/** The whole module for an agent that is wired by a plugin. */
export function pluginText(agent: AgentName, { file, source }: PluginWiring): string {
  const { title, protocol, tools } = AGENTS[agent]
  const names = Object.entries(protocol.events).map(([name, event]) => `  '${event}': '${name}',\n`)
  return `// Hands ${title}'s tool calls to safety-hooks, through ${HOOK_SCRIPT}.
// Written by \`safety-hooks install --agent ${agent}\`. Commit it, and do not edit it.
import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const ROOT = fileURLToPath(new URL('${'../'.repeat(file.split('/').length - 1)}', import.meta.url))
const COMMAND = '${hookCommand(agent, '$1')}'
const READS = new Set([${tools.reads.map((name) => `'${name}'`).join(', ')}])
const EVENT_NAMES = {
${names.join('')}  'after-tool-async': 'PostToolUse',
}

/** Gives \`reason\` to stop a tool, as any failure does, and the notes \`forUser\` and \`forAgent\`. */
function callHook(event, payload) {
  return new Promise((resolve) => {
    const options = { cwd: ROOT, timeout: ${LONG_SECONDS}_000 }
    const { stdin } = execFile('sh', ['-c', COMMAND, 'sh', event], options, (error, stdout, stderr) => {
      try {
        if (error) throw error
        resolve(JSON.parse(stdout || '{}'))
      } catch (failure) {
        resolve({ reason: stderr || 'safety-hooks could not judge this call: ' + failure.message })
      }
    })
    stdin.on('error', () => {})
    stdin.end(JSON.stringify({ hook_event_name: EVENT_NAMES[event], ...payload }))
  })
}

${source}`
}
