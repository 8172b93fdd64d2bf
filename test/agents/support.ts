import { join } from 'node:path'
import { AGENTS } from '../../src/catalog/catalog.js'
import { scratchRepository } from '../support/scratch.js'

export const RESET = 'git reset --hard'

/** A repository with these agents wired and everything committed, but for one uncommitted line in src/a.txt. */
export async function wiredRepository(agents = ['claude'], policy?: string) {
  const install = `safety-hooks install ${agents.map((agent) => `--agent ${agent}`).join(' ')}`
  const folder = await scratchRepository(
    policy,
    `${install}; git add -A; git commit -qm wire; echo unsaved >>src/a.txt`,
  )

  const answered = (result) => ({ ...result, answer: result.stdout ? JSON.parse(result.stdout) : undefined })
  const inputOf = (payload) => (typeof payload === 'string' ? payload : JSON.stringify(payload))
  /** Calls `agent NAME` directly. */
  const send = async (agent, payload, options = {}) =>
    answered(await folder.cli(['agent', agent], { input: inputOf(payload), ...options }))
  /** Runs the command that the settings hold for an event, as the agent would. */
  async function runWired(agent, event, payload, options = {}) {
    const { kind, file } = AGENTS[agent].wiring
    const settings = kind === 'settings' && JSON.parse(folder.read(file))
    const entry = settings && (settings.hooks ?? settings)[event][0]
    const command = entry
      ? (entry.hooks?.[0].command ?? entry.command ?? entry.bash)
      : `set -- ${AGENTS[agent].protocol.events[event]}; ${folder.read(file).match(/COMMAND = '(.*)'/)[1]}`
    return answered(await folder.exec('sh', ['-c', command], { input: inputOf(payload), ...options }))
  }
  const claude = (event, fields = {}, options = {}) =>
    send('claude', { session_id: 's1', cwd: folder.work, hook_event_name: event, ...fields }, options)
  /** Claude Code's decision on a tool call, which is undefined for a pass. */
  async function beforeTool(tool_name, tool_input, fields = {}, options = {}) {
    const result = await claude('PreToolUse', { permission_mode: 'default', tool_name, tool_input, ...fields }, options)
    if (result.exitCode !== 0) throw new Error(result.all)
    const { permissionDecision: decision, permissionDecisionReason: reason } = result.answer?.hookSpecificOutput ?? {}
    return { decision, reason, id: idIn(reason), stdout: result.stdout }
  }
  return { ...folder, at: (path) => join(folder.work, path), send, runWired, claude, beforeTool }
}

export const idIn = (message) => message?.match(/ confirm ([\da-f]+)/)?.[1]

const likeClaude = (cwd, command, tool_name) => ['PreToolUse', { ...SHELL_CALLS.claude(cwd, command)[1], tool_name }]

/** Each agent's event and payload for a shell command. */
export const SHELL_CALLS = {
  claude: (cwd, command) => [
    'PreToolUse',
    {
      session_id: 's1',
      cwd,
      hook_event_name: 'PreToolUse',
      permission_mode: 'default',
      tool_name: 'Bash',
      tool_input: { command },
    },
  ],
  codex: (cwd, command) => [
    'PreToolUse',
    { ...SHELL_CALLS.claude(cwd, command)[1], turn_id: 't1', transcript_path: null },
  ],
  opencode: (cwd, command) => likeClaude(cwd, command, 'bash'),
  qwen: (cwd, command) => likeClaude(cwd, command, 'run_shell_command'),
  pi: (cwd, command) => likeClaude(cwd, command, 'bash'),
  droid: (cwd, command) => likeClaude(cwd, command, 'Execute'),
  gemini: (cwd, command) => [
    'BeforeTool',
    { session_id: 's1', cwd, hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command } },
  ],
  cursor: (cwd, command) => [
    'beforeShellExecution',
    {
      conversation_id: 's1',
      cursor_version: '3',
      workspace_roots: [cwd],
      cwd: '',
      hook_event_name: 'beforeShellExecution',
      command,
    },
  ],
  copilot: (cwd, command) => [
    'preToolUse',
    { sessionId: 's1', timestamp: 1, cwd, toolName: 'bash', toolArgs: JSON.stringify({ command }) },
  ],
}
