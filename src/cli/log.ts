import type { Command } from 'commander'
import { UserError } from '../errors.js'
import { findRepository } from '../git/repository.js'
import { type Campaigns, campaignsFor } from '../safeguards/campaigns.js'
import { type EventFilter, isRunNamed, type RecentEvents, recentEvents } from '../safeguards/recent-events.js'
import { parseTimeBound } from '../safeguards/time-bound.js'
import { formatEvent } from '../safeguards/trigger.js'
import { printable } from '../text/printable.js'
import { printErr, printOut, warn } from '../text/streams.js'
import { listSome, plural } from '../text/words.js'
import { collect } from './arguments.js'
import { paint, printJson } from './output.js'

const DEFAULT_LIMIT = 50
const HIGHEST_LIMIT = 100_000

interface LogOptions {
  run?: string[]
  name?: string[]
  since?: string
  until?: string
  limit?: string
  json?: boolean
}

export function register(command: Command): void {
  command
    .description('show recent safeguard events, oldest first')
    .argument('[campaign-dir...]', "folders to read (default: this repository's)")
    .option('--run <id>', 'only this run; can be repeated', collect)
    .option('--name <name>', 'only this sensor, by name, slug or ordinal; can be repeated', collect)
    .option('--since <time>', 'from this age (30m, 2h, 7d), date or ISO time; UTC unless it has a zone')
    .option('--until <time>', 'up to this age, date or ISO time')
    .option('-n, --limit <count>', `how many of the newest to show (default: ${DEFAULT_LIMIT})`)
    .option('--json', 'print the events as JSON')
    .action(runLog)
}

function runLog(folders: string[], options: LogOptions): void {
  const filter = filterOf(options)
  const campaigns = campaignsFor(folders, findRepository(process.cwd()))
  const report = recentEvents(campaigns, filter)
  if (options.json) printJson(report)
  else printEvents(report, campaigns, filter)
}

function filterOf({ run = [], name = [], since, until, limit = `${DEFAULT_LIMIT}` }: LogOptions): EventFilter {
  if (!/^[1-9]\d*$/.test(limit) || Number(limit) > HIGHEST_LIMIT) {
    throw new UserError(`--limit must be a whole number from 1 to ${HIGHEST_LIMIT}, and it is "${printable(limit)}".`)
  }
  const from = since === undefined ? Number.NEGATIVE_INFINITY : parseTimeBound(since, 'since')
  const to = until === undefined ? Number.POSITIVE_INFINITY : parseTimeBound(until, 'until')
  if (from > to) throw new UserError(`--since ${since} is later than --until ${until}, so nothing could match.`)
  return { runs: run, names: name, since: from, until: to, limit: Number(limit) }
}

function printEvents(report: RecentEvents, campaigns: Campaigns, filter: EventFilter): void {
  const { events, matched, malformed, unread } = report
  for (const { time, name, detail, runId } of events) {
    printOut(`${formatEvent(time, name, detail)}  ${paint.dim(`(run ${printable(runId)})`)}`)
  }
  const where = printable(listSome(campaigns.folders))
  if (matched === 0) printErr(`No matching events in ${where}.`)
  if (matched > events.length) printErr(`These are the last ${events.length} of ${matched}. --limit shows more.`)
  for (const id of filter.runs) {
    if (!campaigns.runs.some((run) => isRunNamed(run, id))) warn(`there is no run "${printable(id)}" in ${where}`)
  }
  if (unread.length > 0) warn(`no log could be read in ${printable(listSome(unread))}`)
  if (malformed > 0) warn(`skipped ${plural(malformed, 'malformed line')}`)
}
