import { Command, CommanderError, Help } from 'commander'
import { EXIT, UserError } from '../errors.js'
import { printOut } from '../text/streams.js'
import { COMMAND_GROUPS, COMMANDS } from './commands.js'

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
  for (const name of names) (await COMMANDS.get(name)?.load())?.register(program.command(name))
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

const TYPED_NAME = 'git safety-hooks'

/** Replaces the list of commands by one in groups, and gives each command's own help its example. */
function configureHelp(program: Command): void {
  program.helpInformation = () => overview(program)
  for (const command of program.commands) {
    command.addHelpText('after', `\nExample:\n  ${TYPED_NAME} ${COMMANDS.get(command.name())?.example}`)
  }
}

function overview(program: Command): string {
  const indent = ' '.repeat(Math.max(...[...COMMANDS.keys()].map((name) => name.length)) + 4)
  const width = Math.min(process.stdout.columns ?? 120, 120) - indent.length
  const entry = (name: string, example: string): string => {
    const description = program.commands.find((command) => command.name() === name)?.description() ?? ''
    const lines = new Help().boxWrap(description, width).replaceAll('\n', `\n${indent}`)
    return `${`  ${name}`.padEnd(indent.length)}${lines}\n${indent}  $ ${TYPED_NAME} ${example}\n`
  }
  const groups = Object.entries(COMMAND_GROUPS).map(
    ([heading, group]) =>
      `${heading}:\n${Object.entries(group)
        .map(([name, { example }]) => entry(name, example))
        .join('')}`,
  )
  return [
    `Usage: ${TYPED_NAME} <command> [options]\n`,
    `${program.description()}\n`,
    ...groups,
    `For a command's options: ${TYPED_NAME} help <command>. For the version: ${TYPED_NAME} --version.`,
    'Exit codes: 0 done, 1 refused, 2 bad usage, 3 a person must confirm.\n',
  ].join('\n')
}
