import type { Repository } from '../git/repository.js'
import { applyMemory } from '../guard/confirmations/apply.js'
import type { Judgement } from '../guard/verdict.js'
import { type AgentCall, projectOf, toolUseOf } from './agent-call.js'
import { isHandledByOwnWiring } from './settings-files.js'
import { saveBeforeStep } from './snapshot-step.js'
import { readToolCall, type ToolCall } from './tool-call.js'
import { createdBy, noteAsked, noteCall, noteCreated } from './traces.js'

export async function answerBeforeTool(call: AgentCall): Promise<object | undefined> {
  const { protocol, payload, sessionId } = call
  const toolCall = readToolCall(toolUseOf(call), call.cwd)
  const project = projectOf(call.cwd)
  const duplicate = project !== undefined && isHandledByOwnWiring(call, project)
  const pass = call.borrowed ? undefined : protocol.pass
  if (project) noteCall(project, call.agent)
  if (toolCall.kind === 'other') return pass
  if (toolCall.kind === 'mcp') {
    const refusal = project && !duplicate && (await (await import('./mcp.js')).refusalOfMcpCall(project, toolCall))
    if (!refusal && !duplicate) await saveBeforeStep(call, toolCall, project)
    return refusal ? protocol.stop('deny', refusal, payload) : pass
  }

  const cwd = toolCall.kind === 'shell' ? toolCall.cwd : call.cwd
  const judged = await judge(toolCall, call, project)
  const judgement = await applyMemory(judged, { cwd, consume: true, repository: project, sessionId, duplicate })
  const asks = judgement.verdict === 'needs-confirm' && protocol.canAsk(payload)
  if (project && sessionId && (asks || judgement.verdict === 'allow'))
    noteCreated(project, sessionId, judged.creates ?? [])
  if (!duplicate && (asks || judgement.verdict === 'allow')) await saveBeforeStep(call, toolCall, project)
  if (judgement.verdict === 'allow') return pass
  if (asks && project && payload.tool_use_id && judgement.id) noteAsked(project, payload.tool_use_id, judgement.id)
  const { stopMessage } = await import('./stop-message.js')
  return protocol.stop(asks ? 'ask' : 'deny', stopMessage(judgement, asks, project), payload)
}

async function judge(
  toolCall: Exclude<ToolCall, { kind: 'other' | 'mcp' }>,
  { cwd, sessionId }: AgentCall,
  project: Repository | undefined,
): Promise<Judgement> {
  const created = (): Set<string> => (project && sessionId ? createdBy(project, sessionId) : new Set())
  switch (toolCall.kind) {
    case 'shell':
      return (await import('../guard/judge.js')).judgeCommand(toolCall.command, { cwd: toolCall.cwd, created })
    case 'dispatch':
      return (await import('../guard/tools/dispatch.js')).judgeDispatch(toolCall.instruction, cwd)
    case 'files':
      return (await import('../guard/tools/files.js')).judgeFileChanges(toolCall.changes, { cwd, project, created })
  }
}
