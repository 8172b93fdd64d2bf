import { type Agent, disableAllHooksIn } from '../agent.js'
import { failedOutput } from '../failed-output.js'
import { fieldsOf, textIn } from '../fields.js'
import type { Payload } from '../payload.js'
import { type Protocol, throughAgent } from '../protocol.js'
import { claude, permissionAnswer } from './claude.js'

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
    // From Claude Code's settings, and in VS Code, it calls by these names.
    ...claude.protocol.events,
  },
  inferEvent: (payload) => TELLTALES.find(([field]) => payload[field] !== undefined)?.[1],
  toolUse({ toolName, toolArgs, tool_name, tool_input }) {
    const name = toolName ?? tool_name
    // Only an MCP tool has a hyphen, as SERVER-TOOL.
    return name ? { name: name.includes('-') ? `MCP:${name}` : name, input: toolArgs ?? tool_input } : undefined
  },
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
    ...(payload.hook_event_name === 'PreToolUse' && permissionAnswer(decision, message)),
  }),
  deliversAt: ['after-tool', 'session-start'],
  tell: (notes) => ({ additionalContext: throughAgent(notes) }),
}

const FILE = '.github/hooks/safety-hooks.json'

export const copilot: Agent = {
  title: 'Copilot',
  protocol,
  tools: {
    shell: ['bash', 'powershell'],
    optionalShell: [],
    edit: ['create', 'edit', 'str_replace_editor'],
    patch: ['apply_patch'],
    remove: [],
    dispatch: ['task'],
    reads: ['view', 'grep', 'glob', 'web_fetch'],
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    required: { version: 1 },
    accepts: undefined,
    matchers: {},
    unwired: /^[A-Z]/,
    entry: (bash, timeoutSec) => ({ type: 'command', bash, timeoutSec }),
    warning: (message) => ({ type: 'progress', message }),
  },
  trust: 'trust the folder',
  switchFiles: ['.github/hooks/*.json'],
  switchedOff: (read) => disableAllHooksIn(read, FILE),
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
