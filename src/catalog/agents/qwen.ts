import { type Agent, allBut, disableAllHooksIn, grouped, words } from '../agent.js'
import { COMMON_EVENTS, type Protocol } from '../protocol.js'
import { notesAnswer, permissionAnswer } from './claude.js'

const protocol: Protocol = {
  events: { ...COMMON_EVENTS, PostToolUseFailure: 'tool-failed' },
  // The event also fires, with an empty prompt, after every tool.
  typedPrompt: ({ submitted_prompt: submitted, prompt }) => submitted || prompt || undefined,
  canAsk: ({ permission_mode: mode }) => ['default', 'plan', 'auto_edit'].includes(mode ?? ''),
  stop: permissionAnswer,
  deliversAt: ['after-tool', 'tool-failed', 'prompt', 'session-start', 'turn-end'],
  tell: notesAnswer,
}

const COMMON_READS = 'read_file|list_directory|glob|grep_search|tool_search|todo_write'
const FILE = '.qwen/settings.json'

export const qwen: Agent = {
  title: 'Qwen Code',
  protocol,
  tools: {
    shell: ['run_shell_command'],
    optionalShell: ['monitor'],
    edit: ['write_file', 'edit', 'notebook_edit'],
    exitWorktree: ['exit_worktree'],
    dispatch: ['agent'],
    reads: words(`read_file list_directory glob grep_search tool_search todo_write web_fetch web_search lsp skill
      ask_user_question enter_plan_mode exit_plan_mode enter_worktree list_agents task_create task_update
      task_list task_stop get_goal update_goal read_mcp_resource`),
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    initial: { $version: 4 },
    accepts: ['starts with a byte order mark', 'has comments'],
    matchers: { PreToolUse: allBut(COMMON_READS) },
    inBackground: { reads: COMMON_READS, edits: 'edit' },
    projectFolder: '${QWEN_PROJECT_DIR:-.}',
    entry: (command, timeout, event) =>
      grouped({ name: 'safety-hooks', command, timeout, ...(event === 'after-tool-async' && { async: true }) }),
    warning: (systemMessage) => ({ systemMessage }),
    earlier: [],
  },
  trust: 'trust the folder',
  switchFiles: [],
  switchedOff: (read) => disableAllHooksIn(read, FILE, `~/${FILE}`),
  variables: { session: 'QWEN_CODE_SESSION_ID', markers: ['QWEN_CODE'], prefixes: ['QWEN_', 'DASHSCOPE_'] },
  files: {
    instructions: ['QWEN.md', '.qwen/rules/', '.qwen/commands/', '.qwen/skills/', '.qwen/agents/'],
    configuration: [FILE, '.qwen/hooks/'],
  },
  noteFolders: ['.qwen/tmp', '.qwen/plans', '.qwen/projects/*/memory'],
}
