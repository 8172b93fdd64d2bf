import { relative } from 'node:path'
import { UserError } from '../errors.js'
import { gitUser } from '../git/config.js'
import { type Repository, requireWorkTree } from '../git/repository.js'
import type { Campaigns } from './campaigns.js'
import { editInventory } from './edit-inventory.js'
import type { OwnInventory } from './inventory-file.js'
import { firingsOf, judgeQuiet } from './quiet.js'
import { bindingOf } from './run-state.js'
import { readOwnInventory, requireOwnSensor, type Sensor } from './sensors.js'
import { type OnProgress, tallyLogs } from './tally.js'
import { safeDetail } from './trigger.js'

export interface RetireRequest {
  name: string
  campaigns: Campaigns
  replacedBy?: string | undefined
  reached: readonly string[]
  reason?: string | undefined
}

/** What stays in the inventory for good. */
export interface Tombstone {
  at: string
  by: string
  ground: 'replaced' | 'quiet'
  replacedBy: string | null
  reason: string | null
  evidence: {
    /** From the work tree's root, since the tombstone is committed. */
    campaigns: string[]
    runs: number
    inconclusive: number
    fired: number
    reached: { runId: string; revision: string | null }[]
  }
}

export type Retirement =
  | { name: string; outcome: 'retired'; tombstone: Tombstone }
  | { name: string; outcome: 'no-opportunity' | 'inconclusive'; shortfalls: string[] }

export function retireSensor(repository: Repository, request: RetireRequest, onProgress?: OnProgress): Retirement {
  const { campaigns } = request
  const workTree = requireWorkTree(repository)
  const sensor = requireActive(readOwnInventory(workTree), request.name)
  const { name } = sensor
  const reason = safeDetail(request.reason?.trim() ?? '')
  const replacedBy = safeDetail(request.replacedBy?.trim() ?? '')
  if (request.replacedBy !== undefined && !replacedBy) {
    throw new UserError('--replaced-by must say what records this now, or that the mechanism is gone.')
  }

  const tally = tallyLogs(campaigns, [sensor], onProgress)
  const verdict = replacedBy ? undefined : judgeQuiet(sensor, { reached: request.reached, reason }, campaigns, tally)
  if (verdict && verdict.outcome !== 'quiet') return { name, ...verdict }

  const tombstone: Tombstone = {
    at: new Date().toISOString(),
    by: gitUser(repository),
    ground: verdict ? 'quiet' : 'replaced',
    replacedBy: replacedBy || null,
    reason: reason || null,
    evidence: {
      campaigns: campaigns.folders.map((folder) => relative(workTree, folder) || '.'),
      runs: campaigns.runs.length,
      inconclusive: tally.inconclusive.length,
      fired: firingsOf(sensor, tally),
      reached: (verdict?.reached ?? []).map((run) => ({
        runId: run.runId,
        revision: bindingOf(run)?.revision ?? null,
      })),
    },
  }
  // Reading the logs takes too long to hold the lock, so the sensor is looked up again under it.
  editInventory(repository, (inventory, set) => {
    set(['sensors', requireActive(inventory, name).name, 'retired'], tombstone)
  })
  return { name, outcome: 'retired', tombstone }
}

function requireActive(inventory: OwnInventory, word: string): Sensor {
  const sensor = requireOwnSensor(inventory, word)
  if (sensor.retired) throw new UserError(`${sensor.name} was already retired on ${sensor.retired.at.slice(0, 10)}.`)
  return sensor
}
