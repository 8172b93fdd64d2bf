import { Argument, type Command } from 'commander'
import { printOut } from '../text/streams.js'
import { COMMANDS } from './commands.js'
import { type Completions, completionScript, SHELLS, type ShellName } from './completion-scripts.js'
import { printJson } from './output.js'
import { buildProgram } from './program.js'

const SET_UP = `
To switch it on:
  bash  Save the script, and source that file from ~/.bashrc
  zsh   The same from ~/.zshrc, after compinit
  fish  Save it as ~/.config/fish/conf.d/safety-hooks.fish`

export function register(program: Command): void {
  program
    .command('completion')
    .description('print a script that completes commands and options in your shell')
    .addArgument(new Argument('<shell>', 'your shell').choices(SHELLS))
    .option('--json', 'print the script inside JSON')
    .addHelpText('after', SET_UP)
    .action(async (shell: ShellName, { json }: { json?: boolean }) => {
      const script = completionScript(shell, completionsOf(await buildProgram([...COMMANDS.keys()]), ''))
      if (json) printJson({ shell, script })
      else printOut(script)
    })
}

function completionsOf(command: Command, path: string): Completions {
  const help = command.createHelp()
  const inner = help.visibleCommands(command).filter((candidate) => command.commands.includes(candidate))
  const words = [
    ...inner.map((candidate) => candidate.name()),
    ...command.registeredArguments.flatMap((argument) => argument.argChoices ?? []),
    ...(path === '' ? ['help'] : []),
    ...help.visibleOptions(command).flatMap((option) => option.long ?? []),
  ]
  return [[path, words], ...inner.flatMap((candidate) => completionsOf(candidate, `${path}/${candidate.name()}`))]
}
