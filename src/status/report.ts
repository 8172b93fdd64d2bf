import { waitingItems } from '../critic/queue.js'
import type { QueueItem } from '../critic/queue-store.js'
import { messageOf } from '../errors.js'
import { stateObstacles } from '../gate/check.js'
import type { Repository } from '../git/repository.js'
import type { WaitingStop } from '../guard/confirmations/storage.js'
import { waitingStops } from '../guard/confirmations/storage.js'
import { loadConfig } from '../guardian/config/load.js'
import { openGuardian } from '../guardian/memory.js'
import { statusOf as guardianStatusOf } from '../guardian/status.js'
import type { Check } from '../install/check.js'
import { agentChecks } from '../install/checks/agents.js'
import { hookChecks } from '../install/checks/hooks.js'
import { loadPolicy } from '../policy/in-force.js'
import type { Policy } from '../policy/schema.js'
import { campaignsFor } from '../safeguards/campaigns.js'
import { type RecentEvents, recentEvents } from '../safeguards/recent-events.js'
import { type SnapshotHealth, snapshotHealth } from '../snapshots/health.js'
import { historyOf, type OpenLoss, openLosses, type RunSummary, recentRuns } from '../snapshots/report.js'
import { hasRuntime } from '../state/installation.js'
import { type TargetChange, targetChanges } from './target-changes.js'

const OVERRIDES_KEPT = 1_000

/** What a person needs after leaving an agent alone. Whatever waits for an answer is listed, however old. */
export interface Status extends Protection {
  guarded: boolean
  since: string
  snapshots: SnapshotHealth | null
  policyWarnings: string[]
  runs: RunSummary[]
  targets: TargetChange[]
  losses: OpenLoss[]
  pending: (Omit<WaitingStop, 'at'> & { at: string })[]
  overrides: RecentEvents['events']
  queue: Pick<QueueItem, 'id' | 'kind' | 'name' | 'reason'>[]
  gate: { tripped: boolean; reasons: string[] }
  guardian: { enabled: boolean; health: number; openSuggestions: number } | null
  /** Parts that could not be read, each with the cause. */
  unread: string[]
}

export async function statusOf(repository: Repository, since: number): Promise<Status> {
  const unread: string[] = []
  // One damaged part must not hide the rest.
  async function read<Part>(name: string, otherwise: Part, gather: () => Part | Promise<Part>): Promise<Part> {
    try {
      return await gather()
    } catch (error) {
      unread.push(`${name}: ${messageOf(error)}`)
      return otherwise
    }
  }
  const inForce = await read('the policy', undefined, () => loadPolicy(repository))
  const unprotected: Protection = { hooks: false, agents: [], faults: [] }
  const protection = inForce
    ? await read('the hooks', unprotected, () => protectionOf(repository, inForce.policy))
    : unprotected
  const {
    snapshots = null,
    runs = [],
    losses = [],
  } = await read<Partial<Status>>('the snapshots', {}, () => {
    if (!inForce) return {}
    const history = historyOf(repository, inForce.policy)
    // A bare repository has no work tree to save.
    const snapshots = repository.workTree ? snapshotHealth(repository, inForce.policy) : null
    return { snapshots, runs: recentRuns(history, since), losses: openLosses(history) }
  })
  const reasons = stateObstacles(repository).map(({ why }) => why)
  return {
    guarded: protection.hooks && protection.faults.length === 0,
    since: new Date(since).toISOString(),
    ...protection,
    snapshots,
    policyWarnings: inForce?.warnings ?? [],
    runs,
    targets: await read('the branches', [], () => (inForce ? targetChanges(repository, inForce, runs, since) : [])),
    losses,
    pending: await read('the stops', [], () =>
      waitingStops(repository).map((stop) => ({ ...stop, at: new Date(stop.at).toISOString() })),
    ),
    overrides: await read('the log', [], () => overridesSince(repository, since)),
    queue: await read("the Critic's queue", [], () =>
      waitingItems(repository).map(({ id, kind, name, reason }) => ({ id, kind, name, reason })),
    ),
    gate: { tripped: reasons.length > 0, reasons },
    guardian: await read('Guardian', null, () => guardianSince(repository, since)),
    unread,
  }
}

function overridesSince(repository: Repository, since: number): Status['overrides'] {
  const filter = { runs: [], names: ['04-override'], since, until: Number.POSITIVE_INFINITY, limit: OVERRIDES_KEPT }
  return recentEvents(campaignsFor([], repository), filter).events
}

async function guardianSince(repository: Repository, since: number): Promise<Status['guardian']> {
  const guardian = openGuardian(repository, (await loadConfig(repository)).config)
  const { session, enabled, health, openSuggestions } = await guardianStatusOf(guardian, undefined)
  const isRecent = session !== undefined && session.lastAt >= since
  return isRecent || !enabled ? { enabled, health: health.health, openSuggestions } : null
}

interface Protection {
  /** Whether each hook has just refused a trial change, as in `doctor`. */
  hooks: boolean
  /** The agents whose wiring is sound. */
  agents: string[]
  faults: Check[]
}

const isFault = ({ status }: Check): boolean => status === 'fault'

async function protectionOf(repository: Repository, policy: Policy): Promise<Protection> {
  const hookFaults = (await hookChecks(repository, policy)).filter(isFault)
  const agents = repository.workTree && hasRuntime(repository) ? await agentChecks(repository) : []
  return {
    hooks: hookFaults.length === 0,
    agents: agents.flatMap((check) => (isFault(check) ? [] : (check.name.match(/^agent (.*)/)?.[1] ?? []))),
    faults: [...hookFaults, ...agents.filter(isFault)],
  }
}
