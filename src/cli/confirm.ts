import { isatty } from 'node:tty'
import type { Command } from 'commander'
import { EXIT, UserError } from '../errors.js'
import { findRepository, type Repository } from '../git/repository.js'
import { confirmStop, type FoundStop, findStop, rejectStop, requireUnused } from '../guard/confirmations/answers.js'
import { CONFIRMATION_MINUTES, verdictOf } from '../guard/confirmations/entry.js'
import { waitingStops } from '../guard/confirmations/storage.js'
import { hookNotes, needsTypedPhrase, TYPED_PHRASE } from '../guard/verdict.js'
import { ourCommand } from '../state/installation.js'
import { printable, printableLines } from '../text/printable.js'
import { printErr, printOut, readStdin } from '../text/streams.js'
import { ask, personAgrees } from './ask.js'
import { paint, printJson } from './output.js'

const PHRASE_INPUT_LIMIT = 1_024

export function register(command: Command): void {
  command
    .description('let a command that the guard stopped run once')
    .argument('[id]', "the id in the guard's message; without one, goes through the stops that wait")
    .option('-y, --yes', `do not ask; a block that destroys still needs "${TYPED_PHRASE}", typed or on stdin`)
    .option('--json', 'with no id, list the stops that wait as JSON')
    .action(async (id: string | undefined, { yes, json }: { yes?: boolean; json?: boolean }) => {
      const repository = findRepository(process.cwd())
      if (yes && id === undefined) throw new UserError('--yes needs the id of one stop. Leave it out to see them all.')
      if (json && id !== undefined) throw new UserError('--json lists the stops that wait, and takes no id.')
      if (json) printJson({ pending: waitingStops(repository) })
      else await (id === undefined ? goThroughWaiting(repository) : confirmOne(findStop(repository, id), yes))
    })
}

async function confirmOne(found: FoundStop, yes: boolean | undefined): Promise<void> {
  requireUnused(found.entry, found.stop.id)
  show(found)
  // The phrase on stdin is a yes to any block.
  const isPiped = !yes && !isatty(0) && found.stop.verdict === 'block'
  const isAgreed = isPiped || needsPhrase(found) ? personTypesPhrase(found) : personAgrees('Let it run once?', yes)
  if (await isAgreed) confirm(found)
}

async function goThroughWaiting(repository: Repository | undefined): Promise<void> {
  const waiting = waitingStops(repository)
  if (waiting.length === 0) printOut('No stop waits for an answer.')
  for (const [index, { id }] of waiting.entries()) {
    const found = findStop(repository, id)
    printOut(paint.bold(`${index > 0 ? '\n' : ''}Stop ${index + 1} of ${waiting.length}`))
    show(found)
    const yes = needsPhrase(found) ? TYPED_PHRASE : 'y'
    const answer = await ask(`Type "${yes}" to let it run once, "r" to reject it, "q" to quit, or Enter to leave it:`)
    if (answer === undefined) {
      printOut(`Answer:   ${ourCommand(repository)} confirm ${id}`)
      process.exitCode = EXIT.needsPerson
    } else if (answer.toLowerCase().replace(/^yes$/, 'y') === yes) confirm(found)
    else if (/^q(uit)?$/i.test(answer)) return
    else if (/^r(eject)?$/i.test(answer)) {
      rejectStop(found)
      printOut('Rejected. Whenever the guard stops it, it is now a block.')
    } else printOut('Left waiting.')
  }
}

function needsPhrase({ entry, stop }: FoundStop): boolean {
  return entry.rejectedAt !== undefined || needsTypedPhrase(stop)
}

function show({ entry, stop }: FoundStop): void {
  const rejected = entry.rejectedAt === undefined ? '' : ', and rejected before'
  printOut(`Command:  ${printable(entry.command)}`)
  printOut(`Folder:   ${printable(stop.folder)}`)
  printOut(`Stopped:  ${verdictOf(entry, stop)} (${stop.rule})${rejected}`)
  printOut(`Reason:   ${printable(stop.reason)}`)
  for (const line of stop.diff ? printableLines(stop.diff).split('\n') : [])
    printOut(`  ${line.startsWith('+') ? paint.green(line) : line.startsWith('-') ? paint.red(line) : line}`)
}

function confirm(found: FoundStop): void {
  printOut(
    confirmStop(found).learned
      ? 'Confirmed. From now on it passes in that folder, as long as no more is at stake.'
      : `Confirmed. It may run once in that folder within ${CONFIRMATION_MINUTES} minutes, if no more is at stake.`,
  )
  for (const note of hookNotes(found.stop)) printOut(note)
}

async function personTypesPhrase(found: FoundStop): Promise<boolean> {
  const typed = isatty(0)
    ? await ask(`This is a block. To let it run once, type "${TYPED_PHRASE}":`)
    : readStdin(PHRASE_INPUT_LIMIT)?.toString().trim() || undefined
  if (typed === TYPED_PHRASE) return true
  if (!needsPhrase(found)) return personAgrees('Let it run once?', false)
  printErr(
    `safety-hooks: nothing was done. This is a block, so a person must type "${TYPED_PHRASE}"; --yes is not enough.`,
  )
  process.exitCode = typed === undefined ? EXIT.needsPerson : EXIT.refused
  return false
}
