import { join } from 'node:path'
import type { Campaigns, Run } from './campaigns.js'
import { answersTo } from './names.js'
import { detached, type LoggedEvent, readLog } from './read-log.js'
import { LOG_NAME, safeFolderName } from './run.js'
import { safeDetail } from './trigger.js'

/** An event must pass every filter. A list passes any one of its values, or everything if it is empty. */
export interface EventFilter {
  runs: readonly string[]
  names: readonly string[]
  /** Milliseconds since 1970, both inclusive. */
  since: number
  until: number
  limit: number
}

export interface RecentEvents {
  /** The newest that match, oldest first. */
  events: { time: string; name: string; detail: string; runId: string; campaign: string }[]
  /** How many match in all. */
  matched: number
  malformed: number
  /** Runs whose log is absent or unreadable, and folders that could not be listed. */
  unread: string[]
}

// Enough to redact as the writer does.
const DETAIL_KEPT = 6_000

export function isRunNamed(run: Run, id: string): boolean {
  return run.runId === id || run.runId === safeFolderName(id)
}

export function recentEvents(campaigns: Campaigns, filter: EventFilter): RecentEvents {
  const { runs, names, since, until, limit } = filter
  const report: RecentEvents = { events: [], matched: 0, malformed: 0, unread: [...campaigns.unreadable] }
  let kept: (LoggedEvent & { run: Run })[] = []
  const keepNewest = (): void => {
    kept = kept.sort((one, other) => one.time - other.time).slice(-limit)
  }
  for (const run of campaigns.runs) {
    if (runs.length > 0 && !runs.some((id) => isRunNamed(run, id))) continue
    const state = readLog(join(run.folder, LOG_NAME), {
      onEvent({ time, name, detail }) {
        if (time < since || time > until || (names.length > 0 && !names.some((word) => answersTo(name, word)))) return
        report.matched++
        kept.push({ time, name: detached(name), detail: detached(detail.slice(0, DETAIL_KEPT)), run })
        if (kept.length > 2 * limit) keepNewest()
      },
      onMalformed: () => report.malformed++,
    })
    if (state !== 'read') report.unread.push(run.folder)
  }
  keepNewest()
  report.events = kept.map(({ time, name, detail, run }) => ({
    time: new Date(time).toISOString(),
    name,
    // Any program may have written the line.
    detail: safeDetail(detail),
    runId: run.runId,
    campaign: run.campaign,
  }))
  return report
}
