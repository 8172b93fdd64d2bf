import type { Campaigns } from './campaigns.js'
import type { Census, CensusRow } from './census-report.js'
import type { Sensor } from './sensors.js'
import type { Firings, Tally } from './tally.js'

/** Frequent is at least this many firings, and at least one for every two logs. */
const FREQUENT = 10

// A count shows how often a code path ran. It cannot show that the path is right, needed or dead, so these only ask.
const NEXT = {
  unknown: 'No log was read, so nothing is known. Are these the right campaign folders?',
  none: 'No firing is recorded. Did any of these runs reach the code that fires it?',
  noneInDoubt:
    'No firing is recorded, but the record has gaps. What happened there, and did any run reach the code that fires it?',
  some: 'Read each firing in the log. Was the decision right each time?',
  frequent: 'Is this the ordinary path by now, or one cause that keeps coming back?',
  retired: 'It is retired, and there is nothing to ask.',
  firedSinceRetired: 'It has fired since it was retired. Is a site left, or does an old revision still run?',
  notInInventory: 'It is not in the inventory. Is it a typo, or from another git branch, repository or release?',
}

/** One row for each sensor, in the inventory's order, then one for each other name in the logs. */
export function censusOf(campaigns: Campaigns, sensors: readonly Sensor[], tally: Tally): Census {
  const byName = new Map(sensors.map((sensor) => [sensor.name, sensor]))
  const unknown = [...tally.byName.keys()].filter((name) => !byName.has(name)).sort()
  return {
    campaigns: campaigns.folders,
    runs: campaigns.runs.length,
    rows: [...byName.keys(), ...unknown].map((name) => rowOf(name, byName.get(name), tally)),
    inconclusive: tally.inconclusive,
    malformed: tally.malformed,
  }
}

function rowOf(name: string, sensor: Sensor | undefined, tally: Tally): CensusRow {
  const counted = tally.byName.get(name)
  const seen = counted?.count ? counted : undefined
  const firings = frequencyOf(seen?.count ?? 0, tally.logsRead)
  return {
    name,
    introduced: sensor?.introduced ?? null,
    status: sensor ? (sensor.retired ? 'retired' : 'active') : 'unknown',
    successor: sensor?.successor ?? null,
    fired: seen?.count ?? 0,
    firstFired: seen ? new Date(seen.first).toISOString() : null,
    lastFired: seen ? new Date(seen.last).toISOString() : null,
    campaigns: [...(seen?.campaigns ?? [])],
    firings,
    next: questionAboutName(sensor, seen) ?? questionAboutCount(firings, tally),
  }
}

function frequencyOf(fired: number, logsRead: number): CensusRow['firings'] {
  if (fired === 0) return logsRead === 0 ? 'unknown' : 'none'
  return fired >= Math.max(FREQUENT, logsRead / 2) ? 'frequent' : 'some'
}

function questionAboutName(sensor: Sensor | undefined, seen: Firings | undefined): string | undefined {
  if (!sensor) return NEXT.notInInventory
  if (!sensor.retired) return undefined
  return seen && seen.last > Date.parse(sensor.retired.at) ? NEXT.firedSinceRetired : NEXT.retired
}

function questionAboutCount(firings: CensusRow['firings'], { inconclusive, malformed }: Tally): string {
  return firings === 'none' && (inconclusive.length > 0 || malformed > 0) ? NEXT.noneInDoubt : NEXT[firings]
}
