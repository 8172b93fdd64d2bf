import type { Assignment, Command, Redirected, Redirection } from 'unbash'
import type { Effect, Surroundings, WriteMode } from '../effects.js'
import { effectsOf, programName } from '../vocabulary/index.js'
import { BUILTINS, DECLARATIONS } from './builtins.js'
import { LEAVES } from './control-flow.js'
import type { Invocation } from './host.js'
import { type Host, pathFrom } from './host.js'
import { printedBy } from './printing.js'
import { Scope } from './scope.js'
import type { Shell } from './shell.js'
import { DOWNLOADED, joined, type Output, once, silence, UNKNOWN, unknownOutput } from './values.js'
import type { Words } from './words.js'

/** Follows a simple command, once for each state that the shell may be in. */
export function simpleCommand(shell: Shell, node: Command, scope: Scope): Output {
  const name = node.name?.value ?? ''
  const changesShell = name === '' || name === 'eval' || BUILTINS.has(name) || DECLARATIONS.has(name)
  const text = [node.name, ...node.args].map((word) => word?.text).join(' ')
  const possibilities = changesShell ? [] : scope.possibilities(text)
  if (possibilities.length > 0) {
    const [output = silence, ...others] = possibilities.map((fork) => simpleCommand(shell, node, fork))
    return () => (others.every((other) => other() === output()) ? output() : UNKNOWN)
  }
  if (name === 'local') hideVariables(node, scope)
  const words = shell.words(scope)
  const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
    word.type === 'Word' ? words.fields(word) : [`${word.name}=${assign(word, words, scope)}`],
  )
  const prefixes = node.prefix.filter((prefix) => prefix.type === 'Assignment')
  const holder = argv.length > 0 && prefixes.length > 0 ? scope.fork() : scope
  const assigned = prefixes.map((prefix): [string, string] => [prefix.name, assign(prefix, words, holder)])
  const redirects = readRedirects(node.redirects, words, scope.cwd, shell.host)
  // `source <(…)` and `psql -f <(…)` read the substitution as they would their input.
  const stdin = redirects.stdin ?? [...words.pipes.values()][0] ?? scope.stdin
  const call = { ...invocation(argv, scope), stdin, sweeps: words.sweeps }
  Object.assign(call.env, Object.fromEntries(assigned))
  shell.host.begin(call)
  for (const [name, value] of assigned) follow(shell, { kind: 'variable', name, value }, call, scope)
  if (DECLARATIONS.has(call.program)) declare(shell, node, call, scope)
  return withWrites(shell, redirects, call, scope, () => execute(shell, call, scope))
}

export function redirectedCommand(shell: Shell, node: Redirected, scope: Scope): Output {
  const redirects = readRedirects(node.redirects, shell.words(scope), scope.cwd, shell.host)
  const call = invocation([], scope)
  shell.host.begin(call)
  return withWrites(shell, redirects, call, scope, () =>
    shell.withInput(scope, redirects.stdin ?? scope.stdin, () => shell.node(node.command, scope)),
  )
}

export function invocation(argv: string[], scope: Scope): Invocation {
  const { cwd, stdin, elsewhere, condition, script, caller: parent } = scope
  const surroundings = { cwd, env: scope.environment(), stdin, elsewhere, condition, script, parent, sweeps: [] }
  return { program: programName(argv[0] ?? ''), argv, args: argv.slice(1), ...surroundings }
}

function assign({ name, value, append, index }: Assignment, words: Words, scope: Scope): string {
  const before = append ? (scope.lookUp(name) ?? []) : []
  if (index) words.visit(index)
  const values =
    value.type === 'ArrayValue'
      ? [...before, ...value.elements.flatMap((element) => words.fields(element))]
      : [(before[0] ?? '') + words.text(value)]
  scope.set(name, index ? [UNKNOWN] : values)
  return values.join(' ')
}

function hideVariables({ args }: Command, scope: Scope): void {
  for (const name of args.map((word) => (word.type === 'Word' ? word.value : word.name))) {
    if (!scope.hidden.has(name)) scope.hidden.set(name, scope.variables.get(name))
  }
}

function declare(shell: Shell, node: Command, call: Invocation, scope: Scope): void {
  const exports = call.program === 'export' || call.args.some((arg) => /^-\w*x/.test(arg))
  for (const arg of call.args) {
    const [, name, value] = arg.match(/^(\w+)(?:=(.*))?$/s) ?? []
    if (name && exports) scope.exported.add(name)
    if (!name || value === undefined) continue
    // A quoted "NAME=value" is no assignment to the parser.
    if (!node.args.some((word) => word.type === 'Assignment' && word.name === name)) scope.set(name, [value])
    follow(shell, { kind: 'variable', name, value }, call, scope)
  }
}

/** The shell opens the files first, and what the command then prints lands in them. */
function withWrites(shell: Shell, { writes }: Redirects, call: Invocation, scope: Scope, run: () => Output): Output {
  let output = silence
  for (const { path, mode, takesOutput } of writes) {
    follow(
      shell,
      { kind: 'write', path, mode, byRedirection: true, ...(takesOutput && { content: () => output() }) },
      call,
      scope,
    )
  }
  output = run()
  return writes.some(({ takesOutput }) => takesOutput) ? silence : output
}

function execute(shell: Shell, call: Invocation, scope: Scope): Output {
  const { program, argv, args } = call
  const definition = scope.functions.get(argv[0] ?? '')
  if (definition) return shell.callFunction(definition, call, scope)
  if (program === 'eval') return shell.withInput(scope, call.stdin, () => shell.script(args.join(' '), scope))
  if (scope.script && LEAVES.has(program)) scope.leftBy = program
  if (program.includes(DOWNLOADED) && !call.script?.isTrusted())
    shell.host.unreadable('It runs code from the network that nobody has read.')
  if (['builtin', 'command'].includes(program) && BUILTINS.has(args[0] ?? '')) {
    return execute(shell, { ...call, program: args[0] ?? '', argv: args, args: args.slice(1) }, scope)
  }
  const builtin = BUILTINS.get(program)
  builtin?.(call, scope, shell.host)
  if (builtin || DECLARATIONS.has(program)) return silence
  return runProgram(shell, call, scope)
}

function runProgram(shell: Shell, call: Invocation, scope: Scope): Output {
  const outputs = effectsOf(call).flatMap((effect) => follow(shell, effect, call, scope) ?? [])
  return outputs.length > 0 ? joined(outputs) : once(() => printedBy(call) ?? shell.host.outputOf(call))
}

function follow(shell: Shell, effect: Effect, call: Invocation, scope: Scope): Output | undefined {
  const output = shell.host.apply(effect, call, (next, within) =>
    follow(shell, next, within ? { ...call, ...within } : call, scope),
  )
  if (effect.kind !== 'run' && effect.kind !== 'script') return output
  if (effect.kind === 'script' && effect.sourced) return shell.source(effect.text, effect.args ?? [], call, scope)
  for (const [name, value] of Object.entries(effect.env ?? {}))
    follow(shell, { kind: 'variable', name, value }, call, scope)
  const child = childProcess(call, effect, scope)
  // The script has used up that input, so it is not what a `read` in it gets.
  if (effect.kind === 'script' && effect.fromInput) child.stdin = unknownOutput
  if (effect.kind === 'script')
    return shell.process(effect.text, Object.assign(child, { positional: effect.args ?? ['sh'] }))
  const wrapped = { ...invocation(effect.argv, child), sweeps: call.sweeps, interpreter: effect.interpreter }
  return shell.nested(() => {
    shell.host.begin(wrapped)
    return runProgram(shell, wrapped, child)
  })
}

/** A new process inherits only what is exported. */
function childProcess(call: Invocation, { cwd = '.', env, elsewhere }: Surroundings, parent: Scope): Scope {
  const child = new Scope(pathFrom(elsewhere ? UNKNOWN : call.cwd, cwd))
  for (const [name, value] of Object.entries({ ...(elsewhere ? {} : call.env), ...env })) {
    child.set(name, [value])
    child.exported.add(name)
  }
  const inherited = { stdin: call.stdin, condition: call.condition, elsewhere: call.elsewhere ?? elsewhere }
  return Object.assign(child, inherited, { caller: call, script: call.script, functions: new Map(parent.functions) })
}

interface Redirects {
  stdin: Output | undefined
  writes: { path: string; mode: WriteMode; takesOutput: boolean }[]
}

function readRedirects(nodes: readonly Redirection[], words: Words, cwd: string, host: Host): Redirects {
  const redirects: Redirects = { stdin: undefined, writes: [] }
  for (const node of nodes) {
    if (node.type === 'HereDoc' || node.type === 'HereString') {
      const text =
        node.type === 'HereDoc' ? words.hereDocument(node) : `${node.target ? words.text(node.target) : ''}\n`
      redirects.stdin = () => text
      continue
    }
    const [path = UNKNOWN] = node.target ? words.fields(node.target) : []
    if (node.operator === '<') redirects.stdin = words.pipes.get(path) ?? once(() => host.read(pathFrom(cwd, path)))
    const copiesDescriptor = node.operator === '>&' && /^(\d+-?|-)$/.test(path)
    if (node.operator.startsWith('<') || copiesDescriptor) continue
    const takesOutput = !node.descriptor || (node.descriptor.type === 'FileDescriptor' && node.descriptor.value === 1)
    redirects.writes.push({ path, mode: node.operator.endsWith('>>') ? 'edit' : 'replace', takesOutput })
  }
  return redirects
}
