import { Command, CommanderError } from 'commander'
import { UserError } from '../errors.js'
import { printOut } from '../text/streams.js'
import { COMMANDS } from './commands.js'
import { EXIT } from './exit-code.js'
import { configureHelp, TYPED_NAME } from './help.js'

export async function runProgram(args: string[]): Promise<void> {
  const [first = '-', ...rest] = args
  if (first === 'help') return showHelp(rest)
  if (!first.startsWith('-') && !COMMANDS.has(first)) throw await unknownCommand(first)
  const program = await buildProgram(COMMANDS.has(first) ? [first] : [...COMMANDS.keys()])
  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badUsage
  }
}

/** Loads only the commands that are named. */
export async function buildProgram(names: string[]): Promise<Command> {
  const program = new Command('safety-hooks')
    .description('Keeps coding agents from losing your work or rewriting their own rules.')
    .version(PROGRAM_VERSION)
    .enablePositionalOptions()
    .showHelpAfterError(`For help: ${TYPED_NAME} help${names.length === 1 ? ` ${names[0]}` : ''}`)
    .configureOutput({ writeOut: (text) => printOut(text.replace(/\n$/, '')) })
    .exitOverride()
  for (const name of names) (await COMMANDS.get(name)?.load())?.register(program)
  configureHelp(program)
  return program
}

/** Commander's own `help` stops short of a subcommand such as `gate run`. */
async function showHelp(words: string[]): Promise<void> {
  let command = await buildProgram([...COMMANDS.keys()])
  for (const word of words.filter((word) => !word.startsWith('-') && word !== 'help')) {
    const inner = command.commands.find((candidate) => candidate.name() === word)
    if (!inner && !command.parent) throw await unknownCommand(word)
    command = inner ?? command
  }
  command.outputHelp()
}

async function unknownCommand(word: string): Promise<UserError> {
  const { nearest } = await import('../text/nearest.js')
  return new UserError(
    `"${word}" is not a command. The nearest is "${nearest(word, [...COMMANDS.keys(), 'help'])}".\n` +
      `For all of them: ${TYPED_NAME} help`,
  )
}
