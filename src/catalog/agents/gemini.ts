import { type Agent, allBut, grouped, words } from '../agent.js'
import { failedOutput } from '../failed-output.js'
import { fieldsOf, textIn } from '../fields.js'
import type { Protocol } from '../protocol.js'
import { notesAnswer } from './claude.js'

/** The process id in it would make each repeat of an error look new. */
const WRAPPING = /^(?:<\/?untrusted_context>|Process Group PGID: .*)$\n?/gm

const protocol: Protocol = {
  events: {
    BeforeTool: 'before-tool',
    AfterTool: 'after-tool',
    BeforeAgent: 'prompt',
    SessionStart: 'session-start',
    SessionEnd: 'session-end',
    AfterAgent: 'turn-end',
    // Not PreCompress: it fires before every model request, whether or not anything is compressed.
  },
  toolUse: ({ mcp_context: mcp, tool_input: input }) =>
    mcp && { name: `mcp__${mcp.server_name}__${mcp.tool_name}`, input },
  failureIn({ tool_name: tool, tool_response: response }) {
    const result = fieldsOf(response)
    const error = textIn(fieldsOf(result.error), 'message') ?? textIn(result, 'error')
    return error ?? (tool === 'run_shell_command' ? failedOutput(result.llmContent)?.replace(WRAPPING, '') : undefined)
  },
  // Gemini's `ask` is undocumented, and would override a deny in the user's own policy.
  canAsk: () => false,
  stop: (_, message) => ({ decision: 'deny', reason: message }),
  deliversAt: ['after-tool', 'prompt', 'session-start', 'turn-end'],
  tell: notesAnswer,
}

const FILE = '.gemini/settings.json'

export const gemini: Agent = {
  title: 'Gemini CLI',
  protocol,
  tools: {
    shell: ['run_shell_command'],
    edit: ['write_file', 'replace'],
    dispatch: ['invoke_agent'],
    reads: words(`read_file read_many_files list_directory glob grep_search web_fetch google_web_search write_todos
      activate_skill ask_user enter_plan_mode exit_plan_mode update_topic get_internal_docs
      list_background_processes read_background_output`),
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    accepts: ['has comments'],
    matchers: { BeforeTool: allBut('read_file|read_many_files|list_directory|glob|grep_search|write_todos') },
    earlier: ['3464207d'],
    entry: (command, seconds) => grouped({ name: 'safety-hooks', command, timeout: seconds * 1_000 }),
    warning: (systemMessage) => ({ systemMessage }),
  },
  trust: 'trust the folder',
  switchFiles: [],
  switchedOff(read) {
    const configs = [FILE, `~/${FILE}`].map((file) => ({ file, config: fieldsOf(read.json(file).hooksConfig) }))
    const decided = configs.find(({ config }) => config.enabled !== undefined)
    if (decided?.config.enabled === false) return `hooksConfig.enabled in ${decided.file}`
    const listing = configs.find(
      ({ config }) => Array.isArray(config.disabled) && config.disabled.includes('safety-hooks'),
    )
    return listing && `hooksConfig.disabled in ${listing.file}`
  },
  variables: { session: undefined, markers: ['GEMINI_CLI'], prefixes: ['GEMINI_', 'GOOGLE_'] },
  files: {
    instructions: ['GEMINI.md', '.gemini/commands/', '.gemini/skills/', '.gemini/agents/', '.gemini/system.md'],
    configuration: [FILE, '.gemini/hooks/', '.gemini/policies/'],
  },
  noteFolders: ['.gemini/tmp'],
}
