import type { Command } from 'commander'
import { describeStatus, statusOf } from '../../guardian/status.js'
import { printJson } from '../output.js'
import { guardianHere, type JsonOption, printLines } from './open.js'

export function registerStatus(guardian: Command): void {
  guardian
    .command('status')
    .description("show an agent session's health")
    .argument('[session]', 'the same as --session')
    .option('--session <id>', 'this session, not the latest')
    .option('--json', 'print JSON')
    .action((named: string | undefined, options: JsonOption & { session?: string }) =>
      showStatus(options.session ?? named, options),
    )
}

async function showStatus(id: string | undefined, { json }: JsonOption): Promise<void> {
  const guardian = await guardianHere()
  const status = await statusOf(guardian, id)
  if (!json) return printLines(describeStatus(status, guardian.command))
  const { session, health, ...rest } = status
  printJson({
    session: session?.id ?? null,
    agent: session?.agent ?? null,
    ...health,
    ...rest,
    counts: session?.counts ?? null,
    configProblems: guardian.problems,
  })
}
