import { join } from 'node:path'
import type { Campaigns } from './campaigns.js'
import type { InconclusiveRun } from './census-report.js'
import { detached, readLog } from './read-log.js'
import { LOG_NAME } from './run.js'
import { doubtAbout } from './run-state.js'
import type { Sensor } from './sensors.js'

const UNKNOWN_NAMES_LIMIT = 10_000
/** Holds the firings of unknown names past the limit. No logged name can be spelled like this. */
const OTHER_NAMES = '(other names)'
const MALFORMED_EXAMPLES = 3

export interface Firings {
  count: number
  first: number
  last: number
  campaigns: Set<string>
}

export interface Tally {
  byName: Map<string, Firings>
  logsRead: number
  inconclusive: InconclusiveRun[]
  malformed: number
  /** The first few, as `FILE:LINE`. */
  malformedAt: string[]
}

export type OnProgress = (progress: { runsRead: number; runs: number; lines: number }) => void

/** Counts every log, keeping nothing of a line but its name's totals. */
export function tallyLogs(campaigns: Campaigns, sensors: readonly Sensor[], onProgress?: OnProgress): Tally {
  const tally: Tally = {
    byName: new Map(sensors.map(({ name }) => [name, noFirings()])),
    logsRead: 0,
    inconclusive: campaigns.unreadable.map((campaign) => ({ campaign, runId: null, reason: 'unreadable' })),
    malformed: 0,
    malformedAt: [],
  }
  const namesLimit = sensors.length + UNKNOWN_NAMES_LIMIT
  let lines = 0
  for (const [runsRead, run] of campaigns.runs.entries()) {
    const file = join(run.folder, LOG_NAME)
    const state = readLog(file, {
      onEvent({ name, time }) {
        const firings = tally.byName.get(name) ?? admit(tally.byName, name, namesLimit)
        firings.count++
        firings.first = Math.min(firings.first, time)
        firings.last = Math.max(firings.last, time)
        firings.campaigns.add(run.campaign)
      },
      onMalformed(lineNumber) {
        if (++tally.malformed <= MALFORMED_EXAMPLES) tally.malformedAt.push(`${file}:${lineNumber}`)
      },
      onBlock(count) {
        lines += count
        onProgress?.({ runsRead, runs: campaigns.runs.length, lines })
      },
    })
    if (state === 'read') tally.logsRead++
    const reason = doubtAbout(run, state)
    if (reason) tally.inconclusive.push({ campaign: run.campaign, runId: run.runId, reason })
  }
  return tally
}

function noFirings(): Firings {
  return { count: 0, first: Number.POSITIVE_INFINITY, last: Number.NEGATIVE_INFINITY, campaigns: new Set() }
}

function admit(byName: Map<string, Firings>, name: string, limit: number): Firings {
  const key = byName.size < limit ? detached(name) : OTHER_NAMES
  const firings = byName.get(key) ?? noFirings()
  byName.set(key, firings)
  return firings
}
