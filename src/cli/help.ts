import { type Command, Help } from 'commander'
import { COMMAND_GROUPS, COMMANDS } from './commands.js'

export const TYPED_NAME = 'git safety-hooks'

/** Replaces the list of commands by one in groups, and gives each command's own help its example. */
export function configureHelp(program: Command): void {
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
