import { Argument, type Command } from 'commander'
import { printOut } from '../text/streams.js'
import { COMMANDS } from './commands.js'
import { printJson } from './output.js'
import { buildProgram } from './program.js'

const SET_UP = `
To switch it on:
  bash  Save the script, and source that file from ~/.bashrc
  zsh   The same from ~/.zshrc, after compinit
  fish  Save it as ~/.config/fish/conf.d/safety-hooks.fish`

export function register(command: Command): void {
  command
    .description('print a script that completes commands and options in your shell')
    .addArgument(new Argument('<shell>', 'your shell').choices(SHELLS))
    .option('--json', 'print the script inside JSON')
    .addHelpText('after', SET_UP)
    .action(async (shell: ShellName, { json }: { json?: boolean }) => {
      const script = { bash, zsh, fish }[shell](completionsOf(await buildProgram([...COMMANDS.keys()]), ''))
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

const SHELLS = ['bash', 'zsh', 'fish'] as const
type ShellName = (typeof SHELLS)[number]

/** The words that may follow each chain of commands, such as `/gate/record`. */
type Completions = [path: string, words: string[]][]

/** Takes the word being typed, then those before it. Prints nothing where a file name is likelier. */
const shLookup = (completions: Completions): string => `_safety_hooks_after() {
  case $1 in
${completions.map(([path, words]) => `    '${path}') printf '%s\\n' ${words.join(' ')} ;;`).join('\n')}
    *) return 1 ;;
  esac
}

_safety_hooks_words() {
  local current="$1" chain='' word
  shift
  for word in "$@"; do
    if _safety_hooks_after "$chain/$word" >/dev/null; then chain=$chain/$word; fi
  done
  case $current in
    -*) _safety_hooks_after "$chain" | grep -e '^-' ;;
    *) _safety_hooks_after "$chain" | grep -v -e '^-' ;;
  esac
}`

// Git's own completion calls a function named after the subcommand, in bash and in zsh.
const bash = (completions: Completions): string => `# In ~/.bashrc:  . /path/to/this/file
${shLookup(completions)}

_git_safety_hooks() {
  local current=\${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=($(compgen -W "$(_safety_hooks_words "$current" "\${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "$current"))
}
complete -o default -F _git_safety_hooks safety-hooks`

const zsh = (completions: Completions): string => `# In ~/.zshrc, after compinit:  . /path/to/this/file
${shLookup(completions)}

_git-safety-hooks() {
  compadd -- $(_safety_hooks_words "\${words[CURRENT]}" "\${(@)words[2,CURRENT-1]}") || _files
}
compdef _git-safety-hooks safety-hooks`

const fish = (completions: Completions): string => `# Save as ~/.config/fish/conf.d/safety-hooks.fish
function __safety_hooks_after
  switch "$argv[1]"
${completions.map(([path, words]) => `    case '${path}'\n      printf '%s\\n' ${words.join(' ')}`).join('\n')}
    case '*'
      return 1
  end
end

function __safety_hooks_words
  set -l chain ''
  for word in (commandline -opc)
    __safety_hooks_after "$chain/$word" >/dev/null; and set chain "$chain/$word"
  end
  if string match -q -- '-*' (commandline -ct)
    __safety_hooks_after "$chain" | string match -- '-*'
  else
    __safety_hooks_after "$chain" | string match -v -- '-*'
  end
end

complete -c safety-hooks -a '(__safety_hooks_words)'
complete -c git -n '__fish_seen_subcommand_from safety-hooks' -a '(__safety_hooks_words)'`
