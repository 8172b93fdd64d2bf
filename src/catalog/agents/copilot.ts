import { type Agent, disableAllHooksIn, words } from '../agent.js'
import { failedOutput } from '../failed-output.js'
import { fieldsOf, textIn } from '../fields.js'
import type { Payload } from '../payload.js'
import { type Protocol, throughAgent } from '../protocol.js'
import { claude, notesAnswer, permissionAnswer } from './claude.js'

/** Copilot's own payloads name no event. The first field that is present tells which it is. */
const TELLTALES: [keyof Payload, string][] = [
  ['toolResult', 'postToolUse'],
  ['error', 'postToolUseFailure'],
  ['toolName', 'preToolUse'],
  ['toolArgs', 'preToolUse'],
  ['prompt', 'userPromptSubmitted'],
  ['source', 'sessionStart'],
  ['stopReason', 'agentStop'],
  ['trigger', 'preCompact'],
  ['reason', 'sessionEnd'],
]

/** Event names from Claude Code's settings, and in VS Code. */
const CLAUDE_STYLE = /^[A-Z]/

const protocol: Protocol = {
  events: {
    preToolUse: 'before-tool',
    postToolUse: 'after-tool',
    postToolUseFailure: 'tool-failed',
    userPromptSubmitted: 'prompt',
    sessionStart: 'session-start',
    sessionEnd: 'session-end',
    agentStop: 'turn-end',
    preCompact: 'compaction',
    ...claude.protocol.events,
  },
  inferEvent: (payload) => payload.hookEventName ?? TELLTALES.find(([field]) => payload[field] !== undefined)?.[1],
  toolUse({ toolName, toolArgs, tool_name, tool_input }) {
    const name = toolName ?? tool_name
    // Only an MCP tool has a hyphen, as SERVER-TOOL.
    return name
      ? { name: name.includes('-') && !name.startsWith('mcp_') ? `MCP:${name}` : name, input: toolArgs ?? tool_input }
      : undefined
  },
  otherCallForms: [
    { event: 'before-tool', tool: 'toolName', command: ['toolArgs', 'command'], more: [] },
    { event: 'after-tool', tool: 'toolName', command: ['toolArgs', 'command'], more: ['toolResult'] },
  ],
  failureIn({ toolName, toolResult }) {
    const result = fieldsOf(toolResult)
    const text = textIn(result, 'textResultForLlm')
    if (result.resultType === 'failure') return text ?? 'failure'
    return toolName === 'bash' ? failedOutput(text) : undefined
  },
  canAsk: () => true,
  stop: (decision, message, payload) => ({
    permissionDecision: decision,
    permissionDecisionReason: message,
    ...(payload.tool_name && permissionAnswer(decision, message, payload)),
  }),
  deliversAt: ['after-tool', 'tool-failed', 'prompt', 'session-start'],
  tell: (notes, eventName) => ({
    additionalContext: throughAgent(notes),
    ...(CLAUDE_STYLE.test(eventName) && notesAnswer(notes, eventName)),
  }),
}

const SETTINGS = ['.github/copilot/settings.local.json', '.github/copilot/settings.json']
const VS_CODE = '.vscode/settings.json'
const FILE = '.github/hooks/safety-hooks.json'

export const copilot: Agent = {
  title: 'Copilot',
  protocol,
  tools: {
    // The CLI's names, and then VS Code's.
    shell: ['bash', 'powershell', 'run_in_terminal'],
    optionalShell: ['send_to_terminal'],
    task: ['create_and_run_task'],
    edit: [
      'create',
      'edit',
      'str_replace_editor',
      'create_file',
      'replace_string_in_file',
      'multi_replace_string_in_file',
      'insert_edit_into_file',
      'edit_notebook_file',
    ],
    patch: ['apply_patch'],
    dispatch: ['task', 'runSubagent'],
    reads: words(`view grep rg glob web_fetch read_bash list_bash stop_bash read_agent list_agents skill sql
      session_store_sql report_intent ask_user fetch_copilot_cli_documentation read_file list_dir
      file_search grep_search semantic_search get_errors get_changed_files list_code_usages fetch_webpage
      manage_todo_list get_terminal_output get_task_output terminal_last_command`),
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    required: { version: 1 },
    accepts: [],
    matchers: {},
    unwired: CLAUDE_STYLE,
    earlier: ['1ee7691a'],
    entry: (bash, timeoutSec) => ({ type: 'command', bash, timeoutSec }),
    warning: (message) => ({ type: 'progress', message }),
  },
  trust: 'trust the folder',
  switchFiles: ['.github/hooks/*.json', ...SETTINGS],
  switchKeys: { [VS_CODE]: /(chat\.useHooks|\.github\/hooks[\w./-]*)\W+false/ },
  switchedOff(read) {
    const { 'chat.useHooks': used, 'chat.hookFilesLocations': places } = read.json(VS_CODE)
    if (used === false) return `chat.useHooks in ${VS_CODE}`
    if (
      Object.entries(fieldsOf(places)).some(
        ([place, on]) => on === false && /^(\.\/)?\.github\/hooks(\/(safety-hooks\.json)?)?$/.test(place),
      )
    )
      return `chat.hookFilesLocations in ${VS_CODE}`
    return (
      disableAllHooksIn(read, FILE) ??
      disableAllHooksIn(read, ...SETTINGS, `${process.env.COPILOT_HOME || '~/.copilot'}/settings.json`)
    )
  },
  variables: { session: 'COPILOT_AGENT_SESSION_ID', markers: ['COPILOT_CLI'], prefixes: ['COPILOT_'] },
  files: {
    instructions: [
      '.github/copilot-instructions.md',
      '.github/instructions/',
      '.github/prompts/',
      '.github/agents/',
      '.github/chatmodes/',
      '.github/skills/',
    ],
    configuration: ['.github/hooks/', '.github/copilot/settings.json', '.github/mcp.json', '.vscode/mcp.json'],
  },
  noteFolders: ['.copilot/session-state'],
}
