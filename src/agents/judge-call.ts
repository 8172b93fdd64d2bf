import type { Repository } from '../git/repository.js'
import { allowed, type Judgement } from '../guard/verdict.js'
import { type AgentCall, sessionOf } from './agent-call.js'
import type { ToolCall } from './tool-call.js'
import { createdBy } from './traces.js'

/** The guard's judgement of a tool call, before anyone's earlier answers. Each kind loads only its own code. */
export async function judgeCall(
  toolCall: ToolCall,
  call: AgentCall,
  project: Repository | undefined,
): Promise<Judgement> {
  const created = (): Set<string> => (project && call.sessionId ? createdBy(project, call.sessionId) : new Set())
  const options = { cwd: call.cwd, project, created, sessionId: sessionOf(call) }
  switch (toolCall.kind) {
    case 'shell':
      return (await import('../guard/judge.js')).judgeCommand(toolCall.command, { ...options, cwd: toolCall.cwd })
    case 'dispatch':
      return (await import('../guard/tools/dispatch.js')).judgeDispatch(toolCall.instruction, call.cwd)
    case 'files':
      return (await import('../guard/tools/files.js')).judgeFileChanges(toolCall.changes, options)
    case 'mcp': {
      const changes = (await import('./mcp-files.js')).fileChangesOfMcp(toolCall.name, toolCall.input, call.cwd)
      if (changes.length > 0) return judgeCall({ kind: 'files', changes }, call, project)
      return (await import('../guard/tools/mcp.js')).judgeMcpCall(toolCall.name, toolCall.input, options)
    }
    default:
      return allowed('')
  }
}
