import { AGENT_NAMES, AGENTS, type AgentName } from '../../catalog/catalog.js'
import type { Payload } from '../../catalog/payload.js'
import type { CallForm } from '../../catalog/protocol.js'
import { attempt } from '../../errors.js'
import { readAgentCall, toolUseOf } from '../agent-call.js'
import { readToolCall } from '../tool-call.js'

/** A shape of payload that the sh filter may answer, with the tools that it may answer for. */
export interface FilterForm extends CallForm {
  agent: AgentName
  readingTools: string[]
  shellTools: string[]
}

/** These change nothing about a call that only reads, or the filter reads them as the program does. */
export const COMMON_FIELDS: (keyof Payload)[] = [
  'hook_event_name',
  'cwd',
  'session_id',
  'sessionId',
  'permission_mode',
  'tool_use_id',
  'transcript_path',
  'transcriptPath',
  'model',
  'context_window',
  'workspace_roots',
]

/** As harmless, except that through Claude Code's settings they mean that another agent is calling. */
const CALLER_FIELDS: (keyof Payload)[] = ['timestamp', 'cursor_version', 'conversation_id']

export function filterForms(): FilterForm[] {
  return AGENT_NAMES.flatMap((agent) => {
    const { protocol, tools } = AGENTS[agent]
    const usual = Object.entries(protocol.events).flatMap(([name, event]): CallForm[] =>
      event === 'before-tool' || event === 'after-tool'
        ? [
            {
              event,
              name,
              tool: 'tool_name',
              command: ['tool_input', 'command'],
              more: ['tool_response', 'tool_output'],
            },
          ]
        : [],
    )
    return [...(protocol.otherCallForms ?? []), ...usual]
      .map((form) => ({
        ...form,
        agent,
        more: [...form.more, ...(agent === 'claude' ? [] : CALLER_FIELDS)],
        readingTools: tools.reads.filter((tool) => kindOf(agent, form, tool) === 'other'),
        shellTools: tools.shell.filter((tool) => kindOf(agent, form, tool) === 'shell'),
      }))
      .filter(({ readingTools, shellTools }) => readingTools.length + shellTools.length > 0)
  })
}

/** Asks the program, since the same name can be a reading tool at one event and an MCP tool at another. */
function kindOf(agent: AgentName, form: CallForm, tool: string): string | undefined {
  const [holder, field] = form.command
  const call = readAgentCall(agent, {
    ...Object.fromEntries(form.more.map((name) => [name, ''])),
    hook_event_name: form.name,
    ...(form.tool && { [form.tool]: tool }),
    [holder]: field ? { [field]: 'pwd' } : 'pwd',
  })
  return call?.event === form.event ? attempt(() => readToolCall(agent, toolUseOf(call), call.cwd).kind) : undefined
}
