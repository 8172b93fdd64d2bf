import { type Command, InvalidArgumentError } from 'commander'
import { EXIT, messageOf, UserError } from '../errors.js'
import { disableGate, enableGate, recordSample, type Sample } from '../gate/auto-disable.js'
import { decideGate, needsFlagToRun, stateObstacles } from '../gate/check.js'
import { enableCommand } from '../gate/closed.js'
import { DEFAULT_FEATURE } from '../gate/feature.js'
import { checkGate } from '../gate/library.js'
import { findRepository, requireRepository } from '../git/repository.js'
import { policyFor } from '../policy/shortcut.js'
import { openStore } from '../state/store.js'
import { printable } from '../text/printable.js'
import { printErr, printOut, warn } from '../text/streams.js'
import { passOnOutcome, splitAtDashes } from './arguments.js'
import { personAgrees } from './ask.js'
import { runGateCheck } from './gate-check.js'
import { printJson } from './output.js'

export function register(gate: Command): void {
  gate.description('keep self-changing automation off until a person turns it on')
  gate
    .command('check')
    .description("exit 0 if a feature's gate is open, or 2 with the reason")
    .argument('[feature]', 'the feature', DEFAULT_FEATURE)
    .option('--json', 'print the decision as JSON')
    .action(check)
  gate
    .command('run')
    .description('check the gate, then run a command as one run of the log')
    .usage('[feature] -- command...')
    .argument('[words...]')
    .action(run)
  gate
    .command('status')
    .description('show each layer, and how near each trigger is')
    .argument('[feature]', 'one feature (default: all)')
    .option('--json', 'print JSON')
    .action(async (feature, { json }) => (await import('./gate-status.js')).printGateStatus(feature, json))
  gate
    .command('disable')
    .description('close the gate for every feature, and stop the runs in progress')
    .requiredOption('--reason <text>', 'why, for the record', reasonText)
    .action(disable)
  gate
    .command('enable')
    .description('reopen a tripped gate')
    .requiredOption('--reason <text>', 'what was checked, for the record', reasonText)
    .option('--yes', 'do not ask')
    .action(enable)
  const record = gate.command('record').description('record a measurement that can trip the gate')
  record
    .command('audit')
    .description('record an audit score')
    .requiredOption('--score <number>', 'on any scale that starts at 0, where higher is better', score)
    .action(({ score }) => recordAndReport({ kind: 'audit', score }))
  record
    .command('eval')
    .description('record the result of an evaluation')
    .requiredOption('--passed <count>', 'the cases that passed', count)
    .requiredOption('--total <count>', 'all the cases', count)
    .action(recordEval)
}

function reasonText(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must say why.')
  return text.trim()
}

// Not Number() alone, which takes "" as 0 and "0x10" as 16.
function score(text: string): number {
  if (/^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(text.trim()) && Number.isFinite(Number(text))) return Number(text)
  throw new InvalidArgumentError('It must be a number of 0 or more, such as 87.5.')
}

function count(text: string): number {
  if (/^\d{1,12}$/.test(text.trim())) return Number(text)
  throw new InvalidArgumentError('It must be a whole number of 0 or more, such as 20, with at most 12 digits.')
}

async function check(feature: string, { json }: { json?: boolean }): Promise<void> {
  if (!json) return runGateCheck(feature)
  const decision = await checkGate(feature)
  printJson(decision)
  if (!decision.open) process.exitCode = EXIT.badUsage
}

async function run(words: string[]): Promise<void> {
  const { own, command } = splitAtDashes(words)
  const [feature = DEFAULT_FEATURE, extra] = own
  if (!command[0] || extra !== undefined)
    throw new UserError('Put the command after --, as in: gate run rsi -- ./evolve.sh')

  const found = findRepository(process.cwd())
  const { open, message } = await decideGate(found, feature, { needsFlag: await needsFlagToRun(found, feature) })
  if (!open) {
    printErr(message)
    process.exitCode = EXIT.badUsage
    return
  }
  const repository = found ?? requireRepository(process.cwd())
  const [{ runGated }, { asGatedStep }] = [await import('../gate/run.js'), await import('../snapshots/gated-step.js')]
  passOnOutcome(await asGatedStep(repository, command.join(' '), () => runGated(repository, feature, command)))
}

function disable({ reason }: { reason: string }): void {
  const repository = requireRepository(process.cwd())
  const unrecorded = disableGate(repository, reason)
  if (unrecorded) warn(`the reason could not be stored: ${printable(unrecorded)}`)
  printOut(
    `The gate is closed in every worktree, and its runs are stopping. Reopen it with: ${enableCommand(repository)}`,
  )
}

async function enable({ reason, yes }: { reason: string; yes?: boolean }): Promise<void> {
  const repository = requireRepository(process.cwd())
  openStore(repository)
  const obstacles = stateObstacles(repository)
  if (obstacles.length === 0) return printOut('The gate is not tripped, so there is nothing to do.')
  for (const { why } of obstacles) printOut(printable(why))
  if (!(await personAgrees('Reopen the gate?', yes))) return
  enableGate(repository, reason)
  printOut('The gate is open again for each feature whose flag is set. The earlier samples no longer count.')
}

async function recordEval({ passed, total }: { passed: number; total: number }): Promise<void> {
  if (total === 0 || passed > total) {
    throw new UserError(
      `Nothing was recorded: ${passed} of ${total} cannot be. Give, for example: --passed 18 --total 20`,
    )
  }
  await recordAndReport({ kind: 'eval', passed, total })
}

async function recordAndReport(sample: Sample): Promise<void> {
  const repository = requireRepository(process.cwd())
  const policy = await policyFor(repository)
  try {
    printOut(`Recorded: ${recordSample(repository, policy, sample).summary}.`)
  } catch (error) {
    throw new UserError(`Nothing was recorded: ${messageOf(error)}`)
  } finally {
    if (stateObstacles(repository).length > 0)
      printOut(`The gate is closed. A person reopens it with: ${enableCommand(repository)}`)
  }
}
