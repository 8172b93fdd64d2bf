import { resolve } from 'node:path'
import { UserError } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import { printable } from '../text/printable.js'
import { listSome, plural } from '../text/words.js'
import type { Campaigns, Run } from './campaigns.js'
import { slugOf } from './names.js'
import { isRunNamed } from './recent-events.js'
import { completionOf, WHY_INCONCLUSIVE } from './run-state.js'
import type { Sensor } from './sensors.js'
import type { Tally } from './tally.js'

const RUNS_NEEDED = 2

export interface QuietClaim {
  /** The runs that the reviewer names as having reached the sensor's code, by id or by folder. */
  reached: readonly string[]
  reason: string | undefined
}

export type QuietVerdict =
  { outcome: 'quiet'; reached: Run[] } | { outcome: 'no-opportunity' | 'inconclusive'; shortfalls: string[] }

/** Firings under the same slug count too: they date from before a merge moved the name, or from before it was added. */
export function firingsOf(sensor: Sensor, tally: Tally): number {
  const same = [...tally.byName].filter(([name]) => slugOf(name) === slugOf(sensor.name))
  return same.reduce((sum, [, { count }]) => sum + count, 0)
}

/** Silence is evidence only where the record is whole and the sensor had the chance to fire. */
export function judgeQuiet(sensor: Sensor, claim: QuietClaim, campaigns: Campaigns, tally: Tally): QuietVerdict {
  const doubts = doubtsAboutRecord(sensor, tally)
  const added = new Date(sensor.addedAt ?? sensor.introduced)
  const tooEarly: string[] = []
  const reached: Run[] = []
  for (const word of new Set(claim.reached)) {
    const run = findRun(campaigns, word)
    const completed = run && completionOf(run)
    if (!run) doubts.push(`Run ${word} is not in these campaigns.`)
    else if (!completed)
      doubts.push(`Run ${word} never completed. A job that starts with "safeguard run --" is marked at its end.`)
    else if (completed < added) tooEarly.push(`Run ${word} ended before the sensor existed.`)
    else if (!reached.includes(run)) reached.push(run)
  }
  if (doubts.length > 0) return { outcome: 'inconclusive', shortfalls: doubts }
  if (reached.length < RUNS_NEEDED) {
    const tooFew = `It takes ${RUNS_NEEDED} completed runs that reached the sensor's code, each named with --reached; this has ${reached.length}.`
    return { outcome: 'no-opportunity', shortfalls: [...tooEarly, tooFew] }
  }
  const empty = campaigns.folders.filter((folder) => !campaigns.runs.some(({ campaign }) => campaign === folder))
  const missing = [
    ...empty.map((folder) => `${folder} holds no runs, and an absent log is not zero firings.`),
    ...(claim.reason ? [] : ["The owner's reason is missing. Give it with --reason."]),
  ]
  return missing.length > 0 ? { outcome: 'inconclusive', shortfalls: missing } : { outcome: 'quiet', reached }
}

function doubtsAboutRecord(sensor: Sensor, tally: Tally): string[] {
  const fired = firingsOf(sensor, tally)
  const gaps = tally.inconclusive.map(
    ({ campaign, runId, reason }) => `${runId ?? campaign} (${WHY_INCONCLUSIVE[reason]})`,
  )
  const malformed = `${plural(tally.malformed, 'malformed line')} could hide a firing. See ${tally.malformedAt.join(', ')}`
  return [
    ...(fired > 0 ? [`It fired ${plural(fired, 'time')}, so it is not quiet.`] : []),
    ...(gaps.length > 0 ? [`${plural(gaps.length, 'run')} could hide a firing: ${listSome(gaps)}.`] : []),
    ...(tally.malformed > 0 ? [malformed] : []),
  ]
}

function findRun({ runs }: Campaigns, word: string): Run | undefined {
  const named = runs.filter((run) => isRunNamed(run, word))
  if (named.length > 1) {
    const folders = listSome(named.map(({ folder }) => folder))
    throw new UserError(printable(`Several campaigns have a run ${word}. Name it by its folder: ${folders}`))
  }
  const folder = realPathOf(resolve(word))
  return named[0] ?? runs.find((run) => run.folder === folder)
}
