import type { Command } from 'commander'
import { findRepository } from '../git/repository.js'
import { findStop, rejectStop } from '../guard/confirmations/answers.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'

export function register(command: Command): void {
  command
    .description('say no to a command that the guard stopped, and block it from now on')
    .argument('<id>', "the id in the guard's message")
    .option('-y, --yes', 'accepted as for confirm; a no never asks')
    .action((id: string) => {
      const found = findStop(findRepository(process.cwd()), id)
      rejectStop(found)
      printOut(`Rejected: ${printable(found.entry.command)}`)
      printOut('Whenever the guard stops it, it is now a block, until a person confirms it.')
    })
}
