import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { History } from './history.js'
import { nameOfLoss } from './notice.js'
import { toText } from './paths.js'
import type { StepEnd, StepRecord } from './steps.js'
import { openSnapshots } from './store.js'

// What the steps add up to, for a person who comes back.

export function historyOf(repository: Repository, policy: Policy): History {
  return new History(openSnapshots(repository, policy))
}

export interface OpenLoss {
  snapshot: string
  at: string
  command: string
  session: string | null
  worktree: string
  paths: string[]
}

const isUnattended = ({ kind }: StepRecord): boolean => kind === 'agent' || kind === 'gate'

/** Work that an agent or a gated run destroyed and that has not come back, newest first. */
export function openLosses(history: History): OpenLoss[] {
  return history.steps.filter(isUnattended).flatMap((step) => {
    const hasMajor = history.endOf(step)?.losses.some(({ minor }) => !minor)
    const paths = hasMajor
      ? history
          .stillLost(step)
          .filter(({ minor }) => !minor)
          .map(nameOfLoss)
      : []
    const { id, at, command, session = null, workTree } = step
    return paths.length > 0
      ? [{ snapshot: id, at: new Date(at).toISOString(), command, session, worktree: workTree, paths }]
      : []
  })
}

export interface RunSummary extends Pick<StepEnd, 'commits' | 'branchesMade' | 'branchesDeleted' | 'pushes'> {
  /** For `gate run`, the id of its one step. */
  session: string
  agent: string
  from: string
  to: string
  /** Those that changed something. */
  steps: number
  forbidden: (StepEnd['forbidden'][number] & { snapshot: string })[]
  /** Destroyed, and too large for any snapshot. */
  unrecoverable: string[]
}

/** The runs with a step at or after `since`, the latest first. Within a run, lists are oldest first. */
export function recentRuns(history: History, since: number): RunSummary[] {
  const runs = new Map<string, StepRecord[]>()
  for (const step of history.steps.filter(isUnattended)) {
    const session = step.session ?? step.id
    if (!runs.get(session)?.push(step) && (step.end ?? step).at >= since) runs.set(session, [step])
  }
  return [...runs].map(([session, newestFirst]) => {
    const steps = newestFirst.toReversed()
    const ends = steps.flatMap((step) => {
      const end = history.endOf(step)
      return end ? [{ ...end, snapshot: step.id }] : []
    })
    const all = (list: 'branchesMade' | 'branchesDeleted' | 'pushes'): string[] => [
      ...new Set(ends.flatMap((end) => end[list])),
    ]
    const forbidden = ends.flatMap(({ forbidden, snapshot }) =>
      forbidden.map((one) => ({ ...one, path: toText(one.path), snapshot })),
    )
    const [first, last] = [steps[0], newestFirst[0]] as [StepRecord, StepRecord]
    return {
      session,
      agent: first.agent ?? 'gate run',
      from: new Date(first.at).toISOString(),
      to: new Date((last.end ?? last).at).toISOString(),
      steps: steps.length,
      commits: [...new Map(ends.flatMap(({ commits }) => commits).map((commit) => [commit.id, commit])).values()],
      branchesMade: all('branchesMade'),
      branchesDeleted: all('branchesDeleted'),
      pushes: all('pushes'),
      forbidden: forbidden.filter(
        (one, at) => forbidden.findIndex(({ path, branch }) => path === one.path && branch === one.branch) === at,
      ),
      unrecoverable: ends.flatMap(({ losses }) => losses.filter(({ kind }) => kind === 'unsaved').map(nameOfLoss)),
    }
  })
}
