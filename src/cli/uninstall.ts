import type { Command } from 'commander'
import { requireRepository } from '../git/repository.js'
import { isPresent, shown } from '../install/file-steps.js'
import { planUninstall } from '../install/install.js'
import { stateFolderOf } from '../state/store.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { carryOut } from './steps.js'

export function register(program: Command): void {
  program
    .command('uninstall')
    .description('restore the hooks and settings that were there before')
    .option('--purge', 'also delete the logs, approvals and other state')
    .action(uninstall)
}

async function uninstall({ purge = false }: { purge?: boolean }): Promise<void> {
  const repository = requireRepository(process.cwd())
  const steps = planUninstall(repository, purge)
  if (steps.length === 0) return printOut('safety-hooks is not installed here.')
  printOut(`Uninstalling from ${printable(repository.cwd)}:`)
  await carryOut(steps, 'uninstall')
  const state = stateFolderOf(repository)
  printOut(
    `This repository is no longer guarded.${isPresent(state) ? ` Logs and approvals stay in ${printable(shown(state))}.` : ''}`,
  )
}
