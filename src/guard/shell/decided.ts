import type { AndOr, Case, CompoundList, If, PipelineNode, While } from 'unbash'
import { conditional, endsLoop, headOf } from './control-flow.js'
import type { Scope } from './scope.js'
import type { Shell } from './shell.js'
import { Tests } from './tests.js'
import { isKnown, joined, type Output, silence, UNKNOWN } from './values.js'

// A script holds many jobs, and its arguments choose one. So there, a branch that cannot run is not followed.

/** Undefined where nothing is decided, and every branch must be followed. */
export function decidedNode(shell: Shell, node: PipelineNode | AndOr | CompoundList, scope: Scope): Output | undefined {
  if (scope.standsForManyTurns) return undefined
  switch (node.type) {
    case 'If':
      return decidedIf(shell, node, scope)
    case 'AndOr':
      return decidedList(shell, node, scope)
    case 'Case':
      return decidedCase(shell, node, scope)
    case 'While':
      return loopOverOptions(shell, node, scope) ?? loopOverArguments(shell, node, scope)
    default:
      return undefined
  }
}

function decidedIf(shell: Shell, node: If, scope: Scope): Output | undefined {
  const arms = [node, ...node.elif]
  for (const [index, { clause, then }] of arms.entries()) {
    const truth = new Tests(shell, scope).truthOf(clause)
    if (truth) return shell.node(then, scope)
    if (truth === undefined) return conditional(shell, { ...node, clause, then, elif: node.elif.slice(index) }, scope)
  }
  return node.else ? shell.node(node.else, scope) : silence
}

function decidedList(shell: Shell, node: AndOr, scope: Scope): Output | undefined {
  const [first] = node.commands
  const truth = first && new Tests(shell, scope).truthOf(first)
  if (truth === undefined) return undefined
  const next = node.operators.indexOf(truth ? '&&' : '||') + 1
  const [command, ...others] = next === 0 ? [] : node.commands.slice(next)
  if (!command) return silence
  const rest = { ...node, commands: [command, ...others], operators: node.operators.slice(next) }
  return shell.nested(() => shell.node(others.length === 0 ? command : rest, scope))
}

function decidedCase(shell: Shell, { word, items }: Case, scope: Scope): Output | undefined {
  const tests = new Tests(shell, scope)
  const value = tests.textOf(word)
  for (const { pattern, body, terminator = ';;' } of items) {
    const truths = pattern.map((one) => tests.matches(value, one))
    if (truths.includes(true)) return terminator === ';;' ? shell.node(body, scope) : undefined
    if (truths.includes(undefined)) return undefined
  }
  return silence
}

/** `while [ $# -gt 0 ]`, for as long as each turn certainly shifts. What is left is followed as any loop. */
function loopOverArguments(shell: Shell, node: While, scope: Scope): Output | undefined {
  const outputs: Output[] = []
  const counts = node.clause.commands.some(
    ({ command }) => command.type === 'ArithmeticCommand' && /^\s*"?\$#"?\s*(> *0\s*)?$/.test(command.body),
  )
  for (;;) {
    const before = scope.positional.length
    const truth =
      counts && !scope.positional.includes(UNKNOWN) ? before > 1 : new Tests(shell, scope).truthOf(node.clause)
    if (truth === undefined) return undefined
    if (truth === (node.kind === 'until')) return joined(outputs)
    outputs.push(shell.node(node.body, scope))
    if (endsLoop(scope)) return joined(outputs)
    if (scope.positional.length >= before) return undefined
  }
}

/** `while getopts ab: name`. */
function loopOverOptions(shell: Shell, { clause, body }: While, scope: Scope): Output | undefined {
  const command = clause.commands[0]?.command
  if (command?.type !== 'Command' || headOf(command) !== 'getopts' || !scope.positional.every(isKnown)) return undefined
  const [letters = '', name = ''] = command.args.map((word) => (word.type === 'Word' ? word.value : ''))
  if (letters.includes('$') || !/^("\$@")?$/.test(command.args[2]?.text ?? '')) return undefined
  const args = scope.positional.slice(1)
  let index = 0
  while (/^-[^-]/.test(args[index] ?? '')) {
    for (let cluster = args[index++]?.slice(1) ?? ''; cluster !== ''; ) {
      const letter = cluster.charAt(0)
      const takesValue = letters.includes(`${letter}:`)
      scope.set(name, [letters.includes(letter) ? letter : '?'])
      scope.set('OPTARG', takesValue ? [cluster.slice(1) || (args[index++] ?? '')] : [])
      cluster = takesValue ? '' : cluster.slice(1)
      shell.node(body, scope)
      if (endsLoop(scope)) return silence
    }
  }
  scope.set('OPTIND', [`${index + (args[index] === '--' ? 2 : 1)}`])
  return silence
}
