import { applyMemory } from '../guard/confirmations/apply.js'
import { keepFirstPolicy } from '../policy/shortcut.js'
import { printable } from '../text/printable.js'
import { type AgentCall, projectOf, sessionOf, toolUseOf } from './agent-call.js'
import { judgeCall } from './judge-call.js'
import { isHandledByOwnWiring } from './settings-files.js'
import { saveBeforeStep } from './snapshot-step.js'
import { readToolCall } from './tool-call.js'
import { holdNote, noteAsked, noteCall, noteCreated, noteUnknownTool } from './traces.js'

export async function answerBeforeTool(call: AgentCall): Promise<object | undefined> {
  const { protocol, payload, sessionId } = call
  keepFirstPolicy()
  const toolCall = readToolCall(call.agent, toolUseOf(call), call.cwd)
  const project = projectOf(call.cwd)
  const duplicate = project !== undefined && isHandledByOwnWiring(call, project)
  const pass = call.borrowed ? undefined : protocol.pass
  if (project) noteCall(project, call.agent)
  if (toolCall.kind === 'other') return pass
  if (toolCall.kind === 'unknown') {
    if (project) noteUnknownTool(project, call.agent, toolCall.name)
    if (!duplicate) await saveBeforeStep(call, toolCall, project)
    return pass
  }

  const cwd = toolCall.kind === 'shell' ? toolCall.cwd : call.cwd
  const judged = await judgeCall(toolCall, call, project)
  const isRecoverable =
    project &&
    judged.verdict === 'needs-confirm' &&
    (await (
      await import('./recoverable.js')
    ).isRecoverable(judged, project, () => saveBeforeStep(call, toolCall, project)))
  const memory = { cwd, repository: project, sessionId, duplicate, isRecoverable }
  const judgement = await applyMemory(judged, memory)
  const asks = judgement.verdict === 'needs-confirm' && protocol.canAsk(payload)
  if (toolCall.kind === 'mcp' && project && !duplicate && (asks || judgement.verdict === 'allow')) {
    const refusal = await (await import('./mcp.js')).refusalOfMcpCall(project, toolCall)
    if (refusal) return protocol.stop('deny', refusal, payload)
  }
  if (project && judgement.rule === 'recoverable' && !duplicate)
    holdNote(project, sessionOf(call), `safety-hooks: ${printable(judgement.reason)}`)
  if (project && sessionId && (asks || judgement.verdict === 'allow'))
    noteCreated(project, sessionId, judged.creates ?? [])
  if (!duplicate && (asks || judgement.verdict === 'allow')) await saveBeforeStep(call, toolCall, project)
  if (judgement.verdict === 'allow') return pass
  if (asks && project && payload.tool_use_id && judgement.id) noteAsked(project, payload.tool_use_id, judgement.id)
  const { stopMessage } = await import('./stop-message.js')
  return protocol.stop(asks ? 'ask' : 'deny', stopMessage(judgement, asks, project), payload)
}
