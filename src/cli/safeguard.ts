import type { Command } from 'commander'
import { UserError } from '../errors.js'
import { requireRepository } from '../git/repository.js'
import { SENSOR_INVENTORY_PATH } from '../policy/schema.js'
import { fireSensor } from '../safeguards/fire.js'
import { ourCommand } from '../state/installation.js'
import { printErr, printOut } from '../text/streams.js'
import { collect, passOnOutcome, splitAtDashes } from './arguments.js'

export function register(safeguard: Command): void {
  safeguard.description("add, fire and retire this repository's own sensors")

  safeguard
    .command('add')
    .description('add a sensor under the next ordinal, and print its name')
    .argument('<slug>', 'lower-case words joined by hyphens, such as retry-exhausted')
    .option('--prompted-by <text>', 'the run or review that prompted it (default: the current run)')
    .option('--succeeds <name>', 'the sensor whose meaning this one changes')
    .option('--json', 'print the new sensor as JSON')
    .action(runAdd)

  // It takes no options, so that no detail can be mistaken for one and no call can fail.
  const fire = safeguard
    .command('fire')
    .description('record that a sensor fired; always exits 0 and never writes to stdout')
    .usage('<name> <detail>')
    .argument('[name]', 'a name from the inventory')
    .argument('[detail...]', 'what happened, in one line')
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .action(() => {
      const [name, ...detail] = fire.args
      if (!name || name.startsWith('-')) printErr(`Nothing was logged.\n${fire.helpInformation()}`)
      else fireSensor(name, (detail[0] === '--' && detail.length > 1 ? detail.slice(1) : detail).join(' '))
    })

  safeguard
    .command('run')
    .description('run an ordinary job as one run of the log, and mark the run completed at its end')
    .usage('-- command...')
    .argument('[words...]')
    .action(runJob)

  safeguard
    .command('retire')
    .description('retire a sensor that is replaced or quiet, and print the evidence for the commit message')
    .argument('<name>', "one of this repository's own sensors")
    .argument('[campaign-dir...]', "folders to read (default: this repository's)")
    .option('--replaced-by <text>', 'what records this now, or that the mechanism is gone')
    .option('--reached <run>', "a completed run that reached the sensor's code; give it at least twice", collect)
    .option('--reason <text>', "the owner's reason")
    .option('--json', 'print the outcome as JSON')
    .action(async (name, folders, options) => (await import('./safeguard-retire.js')).runRetire(name, folders, options))
}

async function runJob(words: string[]): Promise<void> {
  const { own, command } = splitAtDashes(words)
  if (!command[0] || own.length > 0)
    throw new UserError('Put the command after --, as in: safeguard run -- ./nightly.sh')
  const { runCommand } = await import('../safeguards/run-command.js')
  passOnOutcome(await runCommand(requireRepository(process.cwd()), command, { name: 'job' }))
}

async function runAdd(
  slug: string,
  options: { promptedBy?: string; succeeds?: string; json?: boolean },
): Promise<void> {
  const repository = requireRepository(process.cwd())
  const added = (await import('../safeguards/add.js')).addSensor(repository, { slug, ...options })
  if (options.json) return (await import('./output.js')).printJson(added)
  printOut(added.name)
  printErr(`Added to ${SENSOR_INVENTORY_PATH}; commit that with the site. Fire it from any language with:`)
  printErr(`  ${ourCommand(repository)} safeguard fire ${added.name} 'what happened'`)
}
