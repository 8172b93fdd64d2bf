import type { Command } from 'commander'
import { requireRepository } from '../git/repository.js'
import { askingGitOnce } from '../git/run.js'
import { parseTimeBound } from '../safeguards/time-bound.js'
import { ourCommand } from '../state/installation.js'
import { statusOf } from '../status/report.js'
import { printOut } from '../text/streams.js'
import { printJson } from './output.js'
import { describeStatus } from './status-text.js'

export function register(command: Command): void {
  command
    .description('show what is on, what the agents did, and what waits for you')
    .option('--since <time>', 'runs and overrides from this age (12h, 3d), date or ISO time', '24h')
    .option('--json', 'print the report as JSON')
    .action(async ({ since, json }: { since: string; json?: boolean }) => {
      const repository = requireRepository(process.cwd())
      const status = await askingGitOnce(() => statusOf(repository, parseTimeBound(since, 'since')))
      if (json) printJson(status)
      else printOut(describeStatus(status, ourCommand(repository)))
    })
}
