import type { Effect, Surroundings } from '../effects.js'
import type { Invocation } from '../shell/host.js'
import { inEveryReading, type Options } from './options.js'
import { type Reader, type Readers, readersOf, type Table, variablesIn } from './table.js'

/** A program that starts another. */
interface Wrapper {
  /**
   * Its options, as `readOptions` takes them. Some names have a meaning: `chdir`, `env`, `script` for shell text, and
   * `inert` for an option with which nothing is started.
   */
  options?: string
  /** The subcommands that start something, each with the options that follow it. */
  subcommands?: Table<Wrapper>
  /** The operands ahead of the command, such as a duration or a host. */
  skips?: number
  /** It joins its operands and gives them to a shell. */
  joins?: boolean
  /** It starts its operands even with no subcommand. */
  direct?: boolean
  elsewhere?: Surroundings['elsewhere']
}

const EXEC: Wrapper = {
  options: 'e|env= u|user= w|workdir|chdir= env-file= index= detach-keys= i|interactive t|tty T d|detach privileged',
  skips: 1,
  elsewhere: 'remote',
}
const RUN: Wrapper = {
  options: `${EXEC.options} v|volume|volumes-from|mount= name= p|publish= network|net= platform= entrypoint= l|label=
    m|memory= cpus= add-host= link= pull= gpus= h|hostname= restart= rm init`,
  skips: 1,
  elsewhere: 'disposable',
}
const COMPOSE: Wrapper = {
  options: 'f|file= p|project-name= profile= env-file= project-directory=',
  subcommands: { exec: EXEC, run: { ...RUN, elsewhere: 'remote' } },
}
const NPX: Wrapper = { options: 'p|package= c|call|script= w|workspace= registry= y|yes q|quiet silent bun' }
const REMOTE_SHELL: Wrapper = { options: 'c|C|command|script= a|app= zone= project=', elsewhere: 'remote' }
const runs = (options = ''): Wrapper => ({ options, subcommands: { run: { options } } })

const WRAPPERS: Table<Wrapper> = {
  'sudo doas': {
    options:
      'u|user= g|group= h|host= p|prompt= C= D|chdir= R= T= U= l|list|v|validate|inert E|preserve-env H n S i s k b',
  },
  'pkexec run0 systemd-run unshare xvfb-run sshpass env-cmd rtk firejail valgrind': {},
  'gosu su-exec envchain': { skips: 1 },
  nsenter: { options: 't|target=', elsewhere: 'remote' },
  'cross-env-shell': { joins: true },
  nodemon: { options: 'x|exec|script= w|watch= e|ext=' },
  screen: { options: 'S= d m' },
  tmux: { subcommands: { 'new new-session new-window split-window': { options: 's= n= t= c|chdir= d', joins: true } } },
  'aws-vault sops': { subcommands: { 'exec exec-env': { skips: 1, joins: true } } },
  nix: { subcommands: { 'develop shell': { options: 'c|command' } } },
  env: { options: 'u|unset= C|chdir= S|split-string|script= i|ignore-environment' },
  command: { options: 'v|V|inert p' },
  exec: { options: 'a=' },
  'builtin nohup setsid busybox unbuffer chronic caffeinate noglob nocorrect cross-env corepack fakeroot': {},
  'time gtime': { options: 'f|format= o|output= p v l' },
  'nice ionice': { options: 'n|adjustment= c|class=' },
  stdbuf: { options: 'i= o= e=' },
  'strace ltrace': { options: 'o= e= p= s=' },
  'timeout gtimeout': { options: 's|signal= k|kill-after= foreground preserve-status v', skips: 1 },
  'taskset chrt': { skips: 1 },
  chroot: { skips: 1, elsewhere: 'remote' },
  flock: { options: 'w|timeout= E= c|command|script=', skips: 1 },
  'su runuser script': { options: 'c|command|script= u|user= s|shell=', skips: 1 },
  watch: { options: 'n|interval= d t', joins: true },
  dotenv: { options: 'e|f|file= v|env=', subcommands: { run: {} }, direct: true },
  'npx pnpx bunx uvx': NPX,
  npm: { options: 'prefix|chdir= w|workspace=', subcommands: { 'exec x': NPX } },
  'pnpm yarn bun': { options: 'C|dir|cwd|chdir= F|filter= r|recursive s|silent w', subcommands: { 'exec dlx x': NPX } },
  bundle: { subcommands: { exec: {} } },
  'uv poetry pipenv pdm hatch pipx rye pixi devbox': runs(
    'with= p|python= project= directory|chdir= extra= group= env-file= frozen locked q|quiet',
  ),
  'conda mamba micromamba': runs('n|name= p|prefix='),
  'doppler op infisical dotenvx railway': runs('p|project= c|config= env-file= e|environment= f= s|service='),
  direnv: { subcommands: { exec: { skips: 1 } } },
  'mise asdf rbenv pyenv': { subcommands: { 'exec x': {} } },
  'nix-shell': { options: 'run|command|script=' },
  'docker podman nerdctl': {
    options: 'H|host= c|context=',
    subcommands: { exec: EXEC, run: RUN, compose: COMPOSE, container: { subcommands: { exec: EXEC, run: RUN } } },
  },
  'docker-compose podman-compose': COMPOSE,
  'kubectl oc': {
    options: 'n|namespace= context= kubeconfig=',
    subcommands: {
      exec: { options: 'n|namespace= c|container= context= i|stdin t|tty', skips: 1, elsewhere: 'remote' },
    },
  },
  ssh: {
    options: 'b= c= D= E= e= F= I= i= J= L= l= m= O= o= p= R= S= W= w= t T A q v n N f C',
    skips: 1,
    joins: true,
    elsewhere: 'remote',
  },
  'fly flyctl': { subcommands: { ssh: { subcommands: { console: REMOTE_SHELL } } } },
  gcloud: { subcommands: { compute: { subcommands: { ssh: { ...REMOTE_SHELL, skips: 1 } } } } },
  vagrant: { subcommands: { ssh: REMOTE_SHELL } },
  heroku: { subcommands: { run: { options: 'a|app= r|remote=', joins: true, elsewhere: 'remote' } } },
}

function unwrap(wrapper: Wrapper, call: Invocation, args = call.args, outer: Surroundings = {}): Effect[] {
  const { options: spec = '', skips = 0 } = wrapper
  // Options may follow the skipped operands too: `ssh host -t`, `kubectl exec pod -c app --`.
  return inEveryReading(args, spec, true, (before) =>
    inEveryReading(before.operands.slice(skips), spec, true, (after) => started(wrapper, call, [before, after], outer)),
  )
}

function started(
  wrapper: Wrapper,
  call: Invocation,
  [before, after]: [Options, Options],
  outer: Surroundings,
): Effect[] {
  const { subcommands } = wrapper
  const either = (name: string): string[] => [before, after].flatMap((options: Options) => options.values(name))
  if (either('inert').length > 0) return []
  const words = call.program === 'env' && after.operands[0] === '-' ? after.operands.slice(1) : after.operands
  const assignments = words.findIndex((word) => !/^\w+=/.test(word))
  const argv = assignments === -1 ? [] : words.slice(assignments)
  const mounts = either('mount').length > 0
  const surroundings: Surroundings = {
    cwd: either('chdir').at(-1) ?? outer.cwd,
    env: variablesIn([...either('env'), ...words.slice(0, words.length - argv.length)]),
    elsewhere: mounts ? 'remote' : wrapper.elsewhere,
  }
  const subcommand = Object.entries(subcommands ?? {}).find(([names]) => names.split(' ').includes(argv[0] ?? ''))
  if (subcommand) return unwrap(subcommand[1], call, argv.slice(1), surroundings)
  if (subcommands && !wrapper.direct) return []
  const script = either('script').at(-1)
  if (script !== undefined) return [{ kind: 'script', text: [script, ...argv].join(' '), ...surroundings }]
  if (wrapper.joins) return [{ kind: 'script', text: argv.join(' ') || call.stdin(), ...surroundings }]
  // `uv run` takes a Python file in place of a program.
  const interpreter = argv[0]?.endsWith('.py') ? 'python' : undefined
  return argv.length > 0 ? [{ kind: 'run', argv, interpreter, ...surroundings }] : []
}

const isStdin = (path: string | undefined): boolean => path === undefined || /^(-|\/dev\/(stdin|fd\/\d+))$/.test(path)

const SHELL = 'c s n o= O= rcfile= init-file= version e u x v l i a f E norc noprofile login posix'

const shell: Reader = ({ program, args, stdin }) => {
  if (/^(source|\.)$/.test(program) && !isStdin(args[0]))
    return [{ kind: 'script-file', path: args[0] ?? '', args: args.slice(1), interpreter: 'source' }]
  const dashed = args.map((arg, index) => (args[index - 1] === '-c' ? arg : arg.replace(/^\+([a-zA-Z]+)$/, '-$1')))
  return inEveryReading(dashed, SHELL, true, ({ has, operands }): Effect[] => {
    const [first] = operands
    if (has('n', 'version')) return []
    if (has('c'))
      return [{ kind: 'script', text: first ?? '', ...(operands.length > 1 && { args: operands.slice(1) }) }]
    if (has('s') || isStdin(first))
      return [{ kind: 'script', text: stdin(), args: ['sh', ...operands], fromInput: true }]
    return [{ kind: 'run', argv: operands, interpreter: 'shell' }]
  })
}

const XARGS = `0|null I|J|replace= n|max-args= L|max-lines= P|max-procs= d|delimiter= a|arg-file= E= s= r t|verbose x p o`

const xargs: Reader = ({ args, stdin }) => {
  const spelled = args.map((arg) => (arg === '-i' || arg === '--replace' ? '-I{}' : arg))
  return inEveryReading(spelled, XARGS, true, ({ has, value, operands }) => {
    const separator = has('null', 'replace') ? '\n' : value('delimiter')?.replace('\\n', '\n')
    const argv = operands.length > 0 ? operands : ['echo']
    const perItem = has('replace') || value('max-args') === '1' || value('max-lines') === '1'
    return [{ kind: 'xargs', argv, placeholder: value('replace'), separator, perItem, items: stdin }]
  })
}

const parallel: Reader = ({ args, stdin }) =>
  inEveryReading(args, 'j|jobs= n|max-args= k|keep-order 0|null bar eta dry-run', true, ({ has, operands }) => {
    const end = operands.includes(':::') ? operands.indexOf(':::') : operands.length
    const command = operands.slice(0, end).join(' ')
    const items = end < operands.length ? () => operands.slice(end + 1).join('\n') : stdin
    const template = command.includes('{}') ? command.replaceAll('{}', '"$1"') : `${command} "$1"`
    // With no command, each item is one.
    const argv = ['sh', '-c', command === '' ? 'eval "$1"' : template, 'sh']
    return has('dry-run') ? [] : [{ kind: 'xargs', argv, separator: '\n', perItem: true, items }]
  })

export const WRAPPER_READERS: Readers = readersOf(WRAPPERS, unwrap, {
  'sh bash zsh dash ksh ash fish source .': shell,
  'xargs gxargs': xargs,
  parallel,
})

/** A program that we cannot name is taken for `rm` where it has rm's flags. */
export function unnamedProgram({ args }: Invocation): Effect[] {
  if (args.some((arg) => /^-([rR]f|f[rR])$/.test(arg))) return [{ kind: 'run', argv: ['rm', ...args] }]
  return /^(reset|push|clean)$/.test(args[0] ?? '') ? [{ kind: 'run', argv: ['git', ...args] }] : []
}
