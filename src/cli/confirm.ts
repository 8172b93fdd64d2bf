import { isatty } from 'node:tty'
import type { Command } from 'commander'
import { findRepository } from '../git/repository.js'
import { confirmStop, findStop, requireUnused } from '../guard/confirmations/answers.js'
import { CONFIRMATION_MINUTES, verdictOf } from '../guard/confirmations/entry.js'
import { printable } from '../text/printable.js'
import { printErr, printOut, readStdin } from '../text/streams.js'
import { ask, personAgrees } from './ask.js'
import { EXIT } from './exit-code.js'

const PHRASE = 'yes destroy'
const PHRASE_INPUT_LIMIT = 1_024

export function register(program: Command): void {
  program
    .command('confirm')
    .description('let a command that the guard stopped run once')
    .argument('<id>', "the id in the guard's message")
    .option('-y, --yes', `do not ask; a block still needs "${PHRASE}", typed or on stdin`)
    .action(confirm)
}

async function confirm(id: string, { yes }: { yes?: boolean }): Promise<void> {
  const found = findStop(findRepository(process.cwd()), id)
  const { entry, stop } = found
  requireUnused(entry, stop.id)
  const verdict = verdictOf(entry, stop)
  printOut(`Command:  ${printable(entry.command)}`)
  printOut(`Folder:   ${printable(stop.folder)}`)
  printOut(`Stopped:  ${verdict} (${stop.rule})${entry.rejectedAt === undefined ? '' : ', and rejected before'}`)
  printOut(`Reason:   ${printable(stop.reason)}`)
  if (!(await (verdict === 'block' ? personTypesPhrase() : personAgrees('Let it run once?', yes)))) return
  const { learned } = confirmStop(found)
  printOut(
    learned
      ? 'Confirmed. From now on it passes in that folder, as long as no more is at stake.'
      : `Confirmed. It may run once in that folder within ${CONFIRMATION_MINUTES} minutes, if no more is at stake.`,
  )
}

async function personTypesPhrase(): Promise<boolean> {
  const typed = isatty(0)
    ? await ask(`This is a block. To let it run once, type "${PHRASE}":`)
    : readStdin(PHRASE_INPUT_LIMIT)?.toString().trim() || undefined
  if (typed === PHRASE) return true
  printErr(`safety-hooks: nothing was done. This is a block, so a person must type "${PHRASE}"; --yes is not enough.`)
  process.exitCode = typed === undefined ? EXIT.needsPerson : EXIT.refused
  return false
}
