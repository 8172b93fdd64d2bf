import { type Agent, allBut, disableAllHooksIn, inSh } from '../agent.js'
import { failedOutput } from '../failed-output.js'
import { type Protocol, throughAgent } from '../protocol.js'

const protocol: Protocol = {
  events: {
    beforeShellExecution: 'before-tool',
    beforeMCPExecution: 'before-tool',
    preToolUse: 'before-tool',
    postToolUse: 'after-tool',
    postToolUseFailure: 'tool-failed',
    beforeSubmitPrompt: 'prompt',
    sessionStart: 'session-start',
    sessionEnd: 'session-end',
    stop: 'turn-end',
    preCompact: 'compaction',
  },
  toolUse({ hook_event_name: event, command, mcp_server_name: server, tool_name: tool, tool_input: input }) {
    if (event === 'beforeShellExecution') return { name: 'Shell', input: { command } }
    return event === 'beforeMCPExecution' && tool
      ? { name: server ? `mcp__${server}__${tool}` : `MCP:${tool}`, input }
      : undefined
  },
  otherCallForms: [{ event: 'before-tool', name: 'beforeShellExecution', command: ['command'], more: [] }],
  failureIn: ({ tool_name: tool, tool_output: output }) => (tool === 'Shell' ? failedOutput(output) : undefined),
  // Cursor runs the call at an `ask` on preToolUse, and reportedly at any `ask` when it has no window.
  canAsk: () => false,
  stop: (permission, message) => ({ permission, user_message: message, agent_message: message }),
  pass: { permission: 'allow' },
  deliversAt: ['after-tool', 'session-start'],
  tell: (notes) => ({ additional_context: throughAgent(notes) }),
}

const FILE = '.cursor/hooks.json'

export const cursor: Agent = {
  title: 'Cursor',
  protocol,
  tools: {
    shell: ['Shell'],
    edit: ['Write', 'Edit'],
    remove: ['Delete'],
    dispatch: ['Task'],
    reads: ['Read', 'Grep'],
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    required: { version: 1 },
    accepts: undefined,
    // Shell and MCP calls have events of their own.
    matchers: { preToolUse: allBut('Shell|MCP:.*|Read|Grep') },
    earlier: ['0874a772'],
    entry: (command, timeout, event) => ({
      command: inSh(command),
      timeout,
      ...(event === 'before-tool' && { failClosed: true }),
    }),
    warning: (message, event) =>
      event === 'before-tool' ? { ...protocol.pass, user_message: message } : { additional_context: message },
  },
  trust: 'trust the workspace',
  switchFiles: [],
  switchedOff: (read) => disableAllHooksIn(read, FILE),
  variables: { session: undefined, markers: ['CURSOR_AGENT'], prefixes: ['CURSOR_'] },
  files: {
    instructions: ['.cursorrules', '**/.cursor/rules/', '.cursor/commands/', '.cursor/skills/', '.cursor/agents/'],
    configuration: [FILE, '.cursor/hooks/', '.cursor/mcp.json', '.cursor/cli.json'],
  },
  noteFolders: ['.cursor/plans'],
}
