import { namesIn } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { onlyReads } from '../guard/only-reads.js'
import { policyFor } from '../policy/shortcut.js'
import { snapshotFolderOf } from '../snapshots/store.js'
import { hasRuntime } from '../state/installation.js'
import { checksum } from '../text/checksum.js'
import { type AgentCall, sessionOf, toolUseOf } from './agent-call.js'
import type { SavedStep } from './snapshot-before.js'
import { readToolCall, type ToolCall } from './tool-call.js'

// Decides whether a tool call gets a snapshot. The code that takes one is loaded only then.

const saved = new WeakMap<AgentCall, Promise<SavedStep[]>>()

/** The snapshots that have just succeeded, one for each worktree that the step acts on. Never throws. */
export function saveBeforeStep(
  call: AgentCall,
  toolCall: ToolCall,
  project: Repository | undefined,
): Promise<SavedStep[]> {
  if (!project || !hasRuntime(project) || !mayChangeFiles(toolCall)) return Promise.resolve([])
  const saving = saved.get(call) ?? saveIfEnabled(call, toolCall, project)
  saved.set(call, saving)
  return saving
}

async function saveIfEnabled(call: AgentCall, toolCall: ToolCall, project: Repository): Promise<SavedStep[]> {
  // `save` meets a failure to read the policy too, and reports it.
  const policy = await policyFor(project).catch(() => undefined)
  if (policy?.snapshots.enabled === false) return []
  return (await import('./snapshot-before.js')).save(call, toolCall, project, keysOf(call, toolCall).join('.'))
}

/** A subagent's own calls each get theirs. */
function mayChangeFiles(toolCall: ToolCall): boolean {
  return toolCall.kind === 'shell'
    ? !onlyReads(toolCall.command)
    : toolCall.kind !== 'other' && toolCall.kind !== 'dispatch'
}

const NO_ID = 'none'

/** Not every agent gives a call an id, and another hook may rewrite its input, so a step is filed under both. */
function keysOf(call: AgentCall, toolCall: ToolCall): [id: string, input: string] {
  const { tool_use_id: id } = call.payload
  const input =
    toolCall.kind === 'shell'
      ? toolCall.command
      : toolCall.kind === 'files'
        ? toolCall.changes.map(({ path }) => path).join()
        : toolUseOf(call).name
  return [id ? checksum(`${sessionOf(call)} ${id}`) : NO_ID, checksum(`${sessionOf(call)} ${input.slice(0, 10_000)}`)]
}

/** What the step destroyed, for both the user and the agent. */
export async function noticeAfterStep(call: AgentCall, project: Repository): Promise<string | undefined> {
  const folder = snapshotFolderOf(project)
  const open = namesIn(`${folder}/open`)
  const [id, input] = open.length > 0 ? keysOf(call, readToolCall(call.agent, toolUseOf(call), call.cwd)) : []
  const byId = open.filter((name) => id !== NO_ID && name.startsWith(`${id}.`))
  const byInput = open.filter((name) => name.includes(`.${input}-`) && (id === NO_ID || name.startsWith(NO_ID)))
  const names = byId.length > 0 ? byId : byInput
  if (names.length === 0 && namesIn(`${folder}/failures`).length === 0) return undefined
  return (await import('./snapshot-after.js')).notice(project, names)
}
