import type { Agent } from '../agent.js'
import { fieldsOf, textIn } from '../fields.js'
import { PLUGIN_PROTOCOL, type Protocol } from '../protocol.js'

const protocol: Protocol = {
  ...PLUGIN_PROTOCOL,
  toolUse({ tool_name: name, tool_input: input }) {
    // Pi drops an @ at the start of a path.
    const path = textIn(fieldsOf(input), 'path')
    return name && path?.startsWith('@') ? { name, input: { ...fieldsOf(input), path: path.slice(1) } } : undefined
  },
  deliversAt: [...PLUGIN_PROTOCOL.deliversAt, 'tool-failed'],
}

const source = `export default function safetyHooks(pi) {
  let startNote

  async function send(event, context, fields) {
    const { cwd, ui, sessionManager } = context
    const answer = await callHook(event, { session_id: sessionManager.getSessionId(), cwd, ...fields })
    if (answer.forUser && context.hasUI) ui.notify(answer.forUser, 'warning')
    else if (answer.forUser) console.error(answer.forUser)
    return answer
  }
  const toolCall = (call) => ({ tool_name: call.toolName, tool_use_id: call.toolCallId, tool_input: call.input })

  pi.on('session_start', async (_, context) => {
    startNote = (await send('session-start', context)).forAgent
  })
  pi.on('before_agent_start', async ({ prompt }, context) => {
    const content = [startNote, (await send('prompt', context, { prompt })).forAgent].filter(Boolean).join('\\n')
    startNote = undefined
    if (content) return { message: { customType: 'safety-hooks', content, display: false } }
  })
  pi.on('tool_call', async (call, context) => {
    if (READS.has(call.toolName)) return
    const { reason } = await send('before-tool', context, toolCall(call))
    if (reason) return { block: true, reason }
  })
  pi.on('tool_result', async (result, context) => {
    if (READS.has(result.toolName) && !result.isError) return void send('after-tool-async', context, toolCall(result))
    const output = result.content.map((part) => part.text ?? '').join('\\n')
    const { forAgent } = result.isError
      ? await send('tool-failed', context, { ...toolCall(result), error: output })
      : await send('after-tool', context, { ...toolCall(result), tool_response: { output } })
    if (forAgent) return { content: [...result.content, { type: 'text', text: forAgent }] }
  })
  pi.on('agent_end', async (_, context) => void (await send('turn-end', context)))
  pi.on('session_compact', async (_, context) => void (await send('compaction', context)))
  pi.on('session_shutdown', async (_, context) => void (await send('session-end', context)))
}
`

const FILE = '.pi/extensions/safety-hooks.js'

export const pi: Agent = {
  title: 'Pi',
  protocol,
  tools: {
    shell: ['bash', 'powershell'],
    edit: ['write', 'edit'],
    dispatch: [],
    reads: ['read', 'grep', 'find', 'ls'],
  },
  wiring: { kind: 'plugin', file: FILE, source, warning: (forUser) => ({ forUser }) },
  trust: 'trust the project',
  switchFiles: ['.pi/settings.json'],
  switchedOff(read) {
    const { extensions } = read.json('.pi/settings.json')
    const entry = Array.isArray(extensions) && extensions.find((one) => /^[-!].*safety-hooks/.test(String(one)))
    return entry ? `${entry} under extensions in .pi/settings.json` : undefined
  },
  variables: { session: 'PI_SESSION_ID', markers: ['PI_CODING_AGENT'], prefixes: ['PI_'] },
  files: {
    instructions: ['.pi/SYSTEM.md', '.pi/APPEND_SYSTEM.md', '.pi/skills/', '.pi/prompts/'],
    configuration: ['.pi/settings.json', '.pi/mcp.json', '.pi/extensions/'],
  },
  noteFolders: [],
}
