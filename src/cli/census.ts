import type { Command } from 'commander'
import { findRepository } from '../git/repository.js'
import { campaignsFor } from '../safeguards/campaigns.js'
import { censusOf } from '../safeguards/census.js'
import type { Census, CensusRow } from '../safeguards/census-report.js'
import { WHY_INCONCLUSIVE } from '../safeguards/run-state.js'
import { allSensors } from '../safeguards/sensors.js'
import { tallyLogs } from '../safeguards/tally.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { listSome, plural } from '../text/words.js'
import { withLogProgress } from './log-progress.js'
import { paint, printJson } from './output.js'

const RUNS_LISTED = 20
const HEADINGS = ['Sensor', 'Introduced', 'Fired', 'Firings', 'First (UTC)', 'Last (UTC)', 'Campaigns', 'Ask', '']
const NUMBER_COLUMNS = ['Fired', 'Campaigns']

export function register(command: Command): void {
  command
    .description('count how often each sensor fired')
    .argument('[campaign-dir...]', "folders to read (default: this repository's)")
    .option('--json', 'print the census as JSON')
    .action(runCensus)
}

function runCensus(folders: string[], { json }: { json?: boolean }): void {
  const repository = findRepository(process.cwd())
  const sensors = allSensors(repository?.workTree)
  const campaigns = campaignsFor(folders, repository)
  const tally = withLogProgress((onProgress) => tallyLogs(campaigns, sensors, onProgress))
  const census = censusOf(campaigns, sensors, tally)
  if (json) printJson(census)
  else printOut(describe(census, tally.malformedAt))
}

function describe(census: Census, malformedAt: readonly string[]): string {
  // Many rows share a question, so each is spelled out once, under the table.
  const questions = [...new Set(census.rows.map(({ next }) => next))]
  const mark = (question: string): string => `[${questions.indexOf(question) + 1}]`
  const paragraphs = [
    [`${plural(census.runs, 'run')} in ${printable(listSome(census.campaigns))}`],
    table(census.rows.map((row) => [...cellsOf(row), mark(row.next), noteOf(row)])),
    questions.map((question) => `${mark(question)} ${question}`),
    inconclusiveLines(census),
    census.malformed > 0
      ? [`${plural(census.malformed, 'malformed line')}, such as:`, ...malformedAt.map(indented)]
      : [],
  ]
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}

function cellsOf(row: CensusRow): string[] {
  const minute = (time: string | null): string => time?.slice(0, 16).replace('T', ' ') ?? '-'
  return [
    row.name,
    row.introduced ?? '-',
    row.firings === 'unknown' ? '?' : String(row.fired),
    row.firings,
    minute(row.firstFired),
    minute(row.lastFired),
    row.fired > 0 ? String(row.campaigns.length) : '-',
  ]
}

function noteOf({ status, successor }: CensusRow): string {
  const standing = { active: '', retired: 'retired', unknown: 'unknown name' }[status]
  return [standing, successor && `succeeded by ${successor}`].filter(Boolean).join(', ')
}

function table(rows: readonly string[][]): string[] {
  const columns = HEADINGS.map((heading, index) => {
    const width = Math.max(heading.length, ...rows.map((cells) => cells[index]?.length ?? 0))
    return (cell = ''): string => (NUMBER_COLUMNS.includes(heading) ? cell.padStart(width) : cell.padEnd(width))
  })
  const line = (cells: readonly string[]): string =>
    columns
      .map((pad, index) => pad(cells[index]))
      .join('  ')
      .trimEnd()
  return [paint.bold(line(HEADINGS)), ...rows.map(line)]
}

function inconclusiveLines({ inconclusive, campaigns }: Census): string[] {
  if (inconclusive.length === 0) return []
  const lines = inconclusive.slice(0, RUNS_LISTED).map(({ campaign, runId, reason }) => {
    const where = runId !== null && campaigns.length > 1 ? `${runId} in ${campaign}` : (runId ?? campaign)
    return `${where}: ${WHY_INCONCLUSIVE[reason]}`
  })
  if (inconclusive.length > RUNS_LISTED) lines.push(`and ${inconclusive.length - RUNS_LISTED} more; --json lists all`)
  const heading = `${plural(inconclusive.length, 'inconclusive run')}, where firings count but silence proves nothing:`
  return [paint.yellow(heading), ...lines.map(indented)]
}

function indented(text: string): string {
  return `  ${printable(text)}`
}
