import { EXIT, UserError } from '../errors.js'
import { requireRepository } from '../git/repository.js'
import { SENSOR_INVENTORY_PATH } from '../policy/schema.js'
import { campaignsFor } from '../safeguards/campaigns.js'
import { retireSensor, type Tombstone } from '../safeguards/retire.js'
import { printable } from '../text/printable.js'
import { printErr, printOut } from '../text/streams.js'
import { plural } from '../text/words.js'
import { withLogProgress } from './log-progress.js'
import { printJson } from './output.js'

interface RetireOptions {
  replacedBy?: string
  reached?: string[]
  reason?: string
  json?: boolean
}

export function runRetire(name: string, folders: string[], options: RetireOptions): void {
  const { replacedBy, reached = [], reason, json } = options
  if (replacedBy !== undefined && reached.length > 0) {
    throw new UserError('Choose one ground: --replaced-by for a replaced sensor, or --reached for a quiet one.')
  }
  const repository = requireRepository(process.cwd())
  const request = { name, campaigns: campaignsFor(folders, repository), replacedBy, reached, reason }
  const retirement = withLogProgress((onProgress) => retireSensor(repository, request, onProgress))
  if (retirement.outcome !== 'retired') process.exitCode = EXIT.refused

  if (json) {
    printJson(retirement)
  } else if (retirement.outcome === 'retired') {
    printOut(commitMessage(retirement.name, retirement.tombstone).map(printable).join('\n'))
    printErr(`\nIts tombstone is in ${SENSOR_INVENTORY_PATH}. Remove its site, and commit both with that message.`)
  } else {
    printOut(`${retirement.outcome}: ${retirement.name} stays.`)
    for (const shortfall of retirement.shortfalls) printOut(`  ${printable(shortfall)}`)
  }
}

function commitMessage(name: string, { by, replacedBy, reason, evidence }: Tombstone): string[] {
  const { campaigns, runs, inconclusive, fired, reached } = evidence
  const doubt = inconclusive > 0 ? `, ${inconclusive} of them inconclusive` : ''
  return [
    `Retire safeguard ${name}`,
    '',
    replacedBy ? `Replaced by: ${replacedBy}` : 'Ground: quiet',
    ...(reason ? [`Reason: ${reason}`] : []),
    `Recorded: ${plural(fired, 'firing')} in ${plural(runs, 'run')}${doubt}`,
    ...campaigns.map((campaign) => `Campaign: ${campaign}`),
    ...reached.map(
      ({ runId, revision }) => `Reached the sensor's code: run ${runId}, at ${revision ?? 'an unknown revision'}`,
    ),
    `Retired by: ${by}`,
  ]
}
