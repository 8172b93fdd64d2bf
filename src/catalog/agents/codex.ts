import { type Agent, grouped, inSh, words } from '../agent.js'
import { failedOutput } from '../failed-output.js'
import { fieldsOf } from '../fields.js'
import { COMMON_EVENTS, type Protocol } from '../protocol.js'
import { notesAnswer, permissionAnswer } from './claude.js'

const protocol: Protocol = {
  events: COMMON_EVENTS,
  // A shell command's result is its bare output, so its failure is seen only where the text gives an exit code.
  failureIn: ({ tool_response: response }) =>
    fieldsOf(response).isError ? JSON.stringify(response) : failedOutput(response),
  // Codex takes `ask` for a failed hook, and runs the call.
  canAsk: () => false,
  stop: permissionAnswer,
  deliversAt: ['after-tool', 'prompt', 'session-start', 'turn-end'],
  tell: notesAnswer,
}

/** `true` or `false`, from a [features] table, a dotted key or an inline table. */
function hooksFeatureIn(toml: string): string | undefined {
  const [top = '', ...tables] = toml.replace(/#.*|["' \t\r]/g, '').split(/^\[/m)
  const features = [
    ...tables.filter((table) => table.startsWith('features]')),
    ...(top.match(/(?<=^features[.=]).*/gm) ?? []),
  ]
  return features.join('\n').match(/(?:^|[{,])(?:codex_)?hooks=(true|false)/m)?.[1]
}

const FILE = '.codex/hooks.json'

export const codex: Agent = {
  title: 'Codex',
  protocol,
  tools: {
    shell: ['Bash'],
    edit: [],
    patch: ['apply_patch'],
    dispatch: ['spawn_agent'],
    reads: words(`update_plan view_image tool_search request_user_input list_agent_models list_agents wait_agent
      close_agent list_mcp_resources list_mcp_resource_templates read_mcp_resource`),
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    accepts: [],
    matchers: {},
    // Hooks run in the folder that Codex was started in.
    projectFolder: '$(git rev-parse --show-toplevel)',
    earlier: ['fdb26e3b'],
    entry: (command, timeout) => grouped({ command: inSh(command), timeout }),
    warning: (systemMessage) => ({ systemMessage }),
  },
  trust: 'trust the project, and approve the hooks in /hooks',
  switchFiles: ['.codex/config.toml'],
  switchedOff(read) {
    const files = ['.codex/config.toml', `${process.env.CODEX_HOME || '~/.codex'}/config.toml`]
    const decided = files.map((file) => ({ file, value: hooksFeatureIn(read.text(file)) })).find(({ value }) => value)
    return decided?.value === 'false' ? `hooks = false under [features] in ${decided.file}` : undefined
  },
  variables: { session: 'CODEX_THREAD_ID', markers: [], prefixes: ['CODEX_', 'OPENAI_'] },
  files: {
    instructions: ['AGENTS.override.md', '.codex/skills/', '.codex/prompts/', '.codex/agents/'],
    configuration: [FILE, '.codex/config.toml', '.codex/hooks/', '.codex/rules/'],
  },
  noteFolders: ['.codex/memories'],
}
