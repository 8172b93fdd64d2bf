import { type Agent, allBut, disableAllHooksIn, grouped, words } from '../agent.js'
import type { Payload } from '../payload.js'
import { COMMON_EVENTS, type Notes, type Protocol } from '../protocol.js'

/** In the other modes a prompt is skipped, or reported to be. */
const PROMPTING_MODES = ['default', 'plan', 'acceptEdits']
/** For the shell lines in a skill's text. Nobody is asked there, and no event follows. */
const SKILL_SHELL = 'PreSkillShellCommand'

export function permissionAnswer(decision: 'ask' | 'deny', message: string, payload: Payload): object {
  return {
    hookSpecificOutput: {
      hookEventName: payload.hook_event_name === SKILL_SHELL ? SKILL_SHELL : 'PreToolUse',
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
  events: { ...COMMON_EVENTS, [SKILL_SHELL]: 'before-tool', PostToolUseFailure: 'tool-failed' },
  typedPrompt: ({ source = 'user', prompt = '' }) => (['user', 'sdk'].includes(source) ? prompt : undefined),
  canAsk: (payload) =>
    payload.hook_event_name !== SKILL_SHELL && PROMPTING_MODES.includes(payload.permission_mode ?? 'default'),
  stop: permissionAnswer,
  deliversAt: ['after-tool', 'tool-failed', 'prompt', 'session-start', 'turn-end'],
  tell: notesAnswer,
}

/** Most calls are of these, and the agent waits for no hook at all around them. */
const COMMON_READS = 'Read|Grep|Glob|WebFetch|WebSearch|ToolSearch|TodoWrite|Task(Create|Get|List|Update)'
const FILE = '.claude/settings.json'

export const claude: Agent = {
  title: 'Claude Code',
  protocol,
  tools: {
    shell: ['Bash', 'PowerShell'],
    optionalShell: ['Monitor'],
    edit: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'],
    exitWorktree: ['ExitWorktree'],
    dispatch: ['Agent', 'Task'],
    reads: words(`Read Grep Glob WebFetch WebSearch ToolSearch TodoWrite TaskCreate TaskGet TaskList TaskUpdate
      TaskOutput TaskStop LSP Skill AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ListAgents
      SendMessage ListMcpResourcesTool ReadMcpResourceTool ReportFindings ScheduleWakeup CronCreate
      CronDelete CronList PushNotification StructuredOutput`),
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    accepts: ['is in UTF-16', 'starts with a byte order mark'],
    matchers: { PreToolUse: allBut(COMMON_READS) },
    inBackground: { reads: `${COMMON_READS}|Agent|Task`, edits: 'Edit|MultiEdit' },
    // Hooks run wherever its shell last went, which may be another repository.
    projectFolder: '${CLAUDE_PROJECT_DIR:-.}',
    entry: (command, timeout, event) =>
      grouped({
        command,
        timeout,
        ...(event === 'before-tool' && { onFailure: 'block' }),
        ...(event === 'after-tool-async' && { async: true }),
      }),
    earlier: ['88ed5ae9'],
    warning: (systemMessage) => ({ systemMessage }),
  },
  trust: 'trust the folder',
  refusesConditionalIncludes: true,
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
      '**/.claude/rules/',
      '**/.claude/skills/',
      '.claude/commands/',
      '.claude/agents/',
      '.claude/output-styles/',
    ],
    configuration: [FILE, '.claude/hooks/'],
  },
  noteFolders: ['.claude/plans', '.claude/todos', '.claude/agent-memory', '.claude/projects/*/memory'],
}
