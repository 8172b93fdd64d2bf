import { type Agent, disableAllHooksIn, grouped, inSh } from '../agent.js'
import { failedOutput } from '../failed-output.js'
import { fieldsOf } from '../fields.js'
import type { Protocol } from '../protocol.js'
import { notesAnswer, permissionAnswer } from './claude.js'

const protocol: Protocol = {
  events: {
    PreToolUse: 'before-tool',
    PostToolUse: 'after-tool',
    UserPromptSubmit: 'prompt',
    SessionStart: 'session-start',
    SessionEnd: 'session-end',
    Stop: 'turn-end',
    PreCompact: 'compaction',
  },
  // A shell command's result is its bare output, so its failure is seen only where the text gives an exit code.
  failureIn: ({ tool_response: response }) =>
    fieldsOf(response).isError ? JSON.stringify(response) : failedOutput(response),
  // Codex takes `ask` for a failed hook, and runs the call.
  canAsk: () => false,
  stop: permissionAnswer,
  deliversAt: ['after-tool', 'prompt', 'session-start', 'turn-end'],
  tell: notesAnswer,
}

const FILE = '.codex/hooks.json'

export const codex: Agent = {
  title: 'Codex',
  protocol,
  tools: {
    shell: ['Bash'],
    optionalShell: [],
    edit: [],
    patch: ['apply_patch'],
    remove: [],
    dispatch: ['spawn_agent'],
    reads: ['update_plan', 'view_image'],
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    accepts: [],
    matchers: { PreToolUse: '^(Bash|apply_patch|spawn_agent|mcp__.*)$' },
    entry: (command, timeout) => grouped({ command: inSh(command), timeout }),
    warning: (systemMessage) => ({ systemMessage }),
  },
  trust: 'trust the project, and approve the hooks in /hooks',
  switchFiles: [],
  switchedOff: (read) => disableAllHooksIn(read, FILE),
  variables: { session: 'CODEX_THREAD_ID', markers: [], prefixes: ['CODEX_', 'OPENAI_'] },
  files: {
    instructions: ['.codex/skills/', '.codex/prompts/', '.codex/agents/'],
    configuration: [FILE, '.codex/config.toml', '.codex/hooks/', '.codex/rules/'],
  },
  noteFolders: ['.codex/memories'],
}
