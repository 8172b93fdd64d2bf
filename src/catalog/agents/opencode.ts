import type { Agent } from '../agent.js'
import { failedOutput } from '../failed-output.js'
import { PLUGIN_PROTOCOL, type Protocol } from '../protocol.js'

const protocol: Protocol = {
  ...PLUGIN_PROTOCOL,
  // An MCP tool is named SERVER_TOOL.
  toolUse: ({ tool_name: name, tool_input: input }) =>
    name?.includes('_') && !Object.values(opencode.tools).flat().includes(name)
      ? { name: `mcp_${name}`, input }
      : undefined,
  failureIn: ({ tool_response: response }) => failedOutput(response),
}

const source = `export const SafetyHooks = async ({ directory, client }) => {
  const sessions = new Set()
  const denied = new Set()

  async function send(event, session_id, fields) {
    const answer = await callHook(event, { session_id, cwd: directory, ...fields })
    if (answer.forUser) client.tui.showToast({ body: { message: answer.forUser, variant: 'warning' } }).catch(() => {})
    return answer
  }
  const toolCall = ({ tool, callID }, tool_input) => ({ tool_name: tool, tool_use_id: callID, tool_input })

  return {
    async 'chat.message'({ sessionID }, { message, parts }) {
      const started = sessions.has(sessionID) ? {} : await send('session-start', sessionID)
      sessions.add(sessionID)
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic)
      const prompted = await send('prompt', sessionID, { prompt: typed.map((part) => part.text).join('\\n') })
      const text = [started.forAgent, prompted.forAgent].filter(Boolean).join('\\n')
      const id = parts.at(-1)?.id + 'note'
      if (text && parts.length > 0) parts.push({ id, sessionID, messageID: message.id, type: 'text', synthetic: true, text })
    },
    async 'tool.execute.before'(call, { args }) {
      if (READS.has(call.tool)) return
      const { reason } = await send('before-tool', call.sessionID, toolCall(call, args))
      if (!reason) return
      denied.add(call.callID)
      throw new Error(reason)
    },
    async 'tool.execute.after'(call, result) {
      const fields = toolCall(call, call.args)
      if (READS.has(call.tool)) return void send('after-tool-async', call.sessionID, fields)
      const tool_response = { exitCode: result?.metadata?.exit, output: result?.output }
      const { forAgent } = await send('after-tool', call.sessionID, { ...fields, tool_response })
      if (forAgent && Array.isArray(result?.content)) result.content.push({ type: 'text', text: forAgent })
      else if (forAgent && result) result.output += '\\n\\n' + forAgent
    },
    async event({ event: { type, properties } }) {
      const { sessionID, part } = properties ?? {}
      if (type === 'session.idle') await send('turn-end', sessionID)
      if (type === 'session.compacted') await send('compaction', sessionID)
      if (part?.type === 'tool' && part.state.status === 'error' && !denied.has(part.callID))
        await send('tool-failed', part.sessionID, { ...toolCall(part, part.state.input), error: part.state.error })
    },
    async dispose() {
      for (const session of sessions) await send('session-end', session)
    },
  }
}
`

const FILE = '.opencode/plugins/safety-hooks.js'

export const opencode: Agent = {
  title: 'OpenCode',
  protocol,
  tools: {
    shell: ['bash'],
    edit: ['write', 'edit'],
    patch: ['apply_patch'],
    dispatch: ['task'],
    reads: [
      'read',
      'grep',
      'glob',
      'list',
      'webfetch',
      'websearch',
      'todowrite',
      'skill',
      'question',
      'lsp',
      'plan_enter',
      'plan_exit',
    ],
  },
  wiring: { kind: 'plugin', file: FILE, source, warning: (forUser) => ({ forUser }) },
  trust: 'start it without --pure',
  switchFiles: [],
  switchedOff: () => undefined,
  variables: { session: undefined, markers: ['OPENCODE'], prefixes: ['OPENCODE'] },
  files: {
    instructions: ['.opencode/agent*/', '.opencode/command*/', '.opencode/skill*/'],
    configuration: ['opencode.json', 'opencode.jsonc', '.opencode/plugin*/', '.opencode/tool*/'],
  },
  noteFolders: ['.local/share/opencode/plans'],
}
