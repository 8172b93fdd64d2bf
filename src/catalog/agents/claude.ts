import { type Agent, disableAllHooksIn, grouped } from '../agent.js'
import type { Notes, Protocol } from '../protocol.js'

/** In the other modes a prompt is skipped, or reported to be. */
const PROMPTING_MODES = ['default', 'plan', 'acceptEdits']

export function permissionAnswer(decision: 'ask' | 'deny', message: string): object {
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: decision,
      permissionDecisionReason: message,
    },
  }
}

/** Codex and Gemini take notes in this form too. */
export function notesAnswer({ forUser, forAgent }: Notes, event: string): object {
  return {
    ...(forUser && { systemMessage: forUser }),
    ...(forAgent && { hookSpecificOutput: { hookEventName: event, additionalContext: forAgent } }),
  }
}

const protocol: Protocol = {
  events: {
    PreToolUse: 'before-tool',
    PostToolUse: 'after-tool',
    PostToolUseFailure: 'tool-failed',
    UserPromptSubmit: 'prompt',
    SessionStart: 'session-start',
    SessionEnd: 'session-end',
    Stop: 'turn-end',
    PreCompact: 'compaction',
  },
  canAsk: (payload) => PROMPTING_MODES.includes(payload.permission_mode ?? 'default'),
  stop: permissionAnswer,
  deliversAt: ['after-tool', 'tool-failed', 'prompt', 'session-start', 'turn-end'],
  tell: notesAnswer,
}

const FILE = '.claude/settings.json'

export const claude: Agent = {
  title: 'Claude Code',
  protocol,
  tools: {
    shell: ['Bash', 'PowerShell'],
    optionalShell: ['Monitor'],
    edit: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'],
    patch: [],
    remove: [],
    dispatch: ['Agent', 'Task'],
    reads: [
      'Read',
      'Grep',
      'Glob',
      'WebFetch',
      'WebSearch',
      'TodoWrite',
      'TaskCreate',
      'TaskGet',
      'TaskList',
      'TaskUpdate',
    ],
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    accepts: ['is in UTF-16', 'starts with a byte order mark'],
    matchers: { PreToolUse: '^(Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Agent|Task|mcp__.*)$' },
    // Hooks run wherever its shell last went, which may be another repository.
    projectFolder: '${CLAUDE_PROJECT_DIR:-.}',
    entry: (command, timeout, isGate) => grouped({ command, timeout, ...(isGate && { onFailure: 'block' }) }),
    warning: (systemMessage) => ({ systemMessage }),
  },
  trust: 'trust the folder',
  switchFiles: ['.claude/settings.local.json'],
  switchedOff: (read) =>
    disableAllHooksIn(
      read,
      '.claude/settings.local.json',
      FILE,
      `${process.env.CLAUDE_CONFIG_DIR || '~/.claude'}/settings.json`,
    ),
  variables: {
    session: 'CLAUDE_CODE_SESSION_ID',
    // Not CLAUDECODE: editor extensions set it in a person's terminal too.
    markers: ['CLAUDE_CODE_CHILD_SESSION', 'AI_AGENT'],
    prefixes: ['CLAUDE', 'ANTHROPIC_'],
  },
  files: {
    instructions: [
      'CLAUDE.md',
      '.claude/rules/',
      '.claude/skills/',
      '.claude/commands/',
      '.claude/agents/',
      '.claude/output-styles/',
    ],
    configuration: [FILE, '.claude/hooks/'],
  },
  noteFolders: ['.claude/plans', '.claude/todos', '.claude/agent-memory', '.claude/projects/*/memory'],
}
