import { existsSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { namesIn, readIfPresent, realPathOf } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { limitGitCalls } from '../git/run.js'
import { policyFor } from '../policy/shortcut.js'
import { type Begun, beginStep } from '../snapshots/begin.js'
import { pathWithin } from '../snapshots/paths.js'
import { openSnapshots, type SnapshotStore, STEP_TIME_MS } from '../snapshots/store.js'
import { pruneInBackground, unlessFailing } from '../snapshots/upkeep.js'
import { pathLikeWords } from '../text/words.js'
import { type AgentCall, sessionOf, toolUseOf } from './agent-call.js'
import type { ToolCall } from './tool-call.js'

const WORKTREES_SAVED = 4

export type SavedStep = Begun & { store: SnapshotStore }

export async function save(
  call: AgentCall,
  toolCall: ToolCall,
  project: Repository,
  key: string,
): Promise<SavedStep[]> {
  try {
    const policy = await policyFor(project)
    const store = openSnapshots(project, policy, STEP_TIME_MS)
    limitGitCalls(STEP_TIME_MS)
    const written = toolCall.kind === 'files' ? toolCall.changes.map(({ path }) => realPathOf(path)) : []
    const isTargeted = toolCall.kind === 'files' && toolCall.changes.every(({ action }) => action === 'edit')
    const steps: SavedStep[] = []
    for (const workTree of worktreesOf(call, toolCall, project, written)) {
      const named = written.flatMap((path) => pathWithin(workTree, path) ?? [])
      const command = describe(
        call,
        toolCall,
        written.map((path) => relative(workTree, path)),
      )
      const about = {
        kind: 'agent',
        workTree,
        command,
        session: sessionOf(call),
        agent: call.agent,
        ...(isTargeted && { isTargeted }),
      } as const
      const begun = await unlessFailing(store, about, () => beginStep(store, about, named, key))
      if (begun) steps.push({ ...begun, store })
    }
    await pruneInBackground(store)
    return steps
  } catch (error) {
    ;(await import('./failure.js')).reportFailure(call.agent, error, false, call)
    return []
  }
}

function describe(call: AgentCall, toolCall: ToolCall, paths: string[]): string {
  return toolCall.kind === 'shell' ? toolCall.command : [toolUseOf(call).name, ...paths].join(' ')
}

/** A file tool acts where its files are. Anything else acts where it runs, and in any other worktree that it names. */
function worktreesOf(call: AgentCall, toolCall: ToolCall, project: Repository, written: string[]): string[] {
  const all = allWorktrees(project)
  const around = (path: string): string | undefined => all.find((workTree) => pathWithin(workTree, path) !== undefined)
  if (toolCall.kind === 'files') return [...new Set(written.flatMap((path) => around(path) ?? []))]
  const cwd = realPathOf(toolCall.kind === 'shell' ? toolCall.cwd : call.cwd)
  const text =
    all.length < 2 ? '' : toolCall.kind === 'shell' ? toolCall.command : JSON.stringify(toolUseOf(call).input ?? '')
  const named = pathLikeWords(text).flatMap((word) => around(resolve(cwd, word)) ?? [])
  return [...new Set([around(cwd) ?? project.workTree ?? [], named].flat())].slice(0, WORKTREES_SAVED)
}

/** Innermost first. Read from the git folder, which saves a process. */
function allWorktrees({ workTree, commonDir }: Repository): string[] {
  const linked = namesIn(join(commonDir, 'worktrees')).flatMap((name) => {
    const folder = join(commonDir, 'worktrees', name)
    const gitFile = readIfPresent(join(folder, 'gitdir'))?.toString().replace(/\n$/, '')
    return gitFile ? [resolve(folder, gitFile)] : []
  })
  const others = [...linked, commonDir].filter((entry) => entry.endsWith('/.git') && existsSync(entry))
  const all = new Set([...(workTree ? [workTree] : []), ...others.map((entry) => realPathOf(dirname(entry)))])
  return [...all].sort((one, other) => other.length - one.length)
}
