import type { AndOr, For, If, PipelineNode, Select, While } from 'unbash'
import type { Condition } from './host.js'
import type { Scope } from './scope.js'
import type { Shell } from './shell.js'
import { isKnown, joined, linesOf, type Output, UNKNOWN, unknownOutput } from './values.js'

// Every branch is followed, since we cannot know which will run. What a branch saves counts only inside it.

export const LEAVES = new Set(['exit', 'return', 'continue', 'break'])
/** After these, the rest of an `&&` list is as good as certain to run. */
const SELDOM_FAILS = /^(|cd|pushd|mkdir|cp|echo|export|touch|git (add|commit|stash|fetch|checkout|switch|branch))$/
/** These are run for their answer, so what follows them with `&&` is as likely to be skipped. */
const ASKS = /^(\[|test|grep|command|which|read|confirm|\$.*|\uffff)$/

export function headOf(node: PipelineNode | AndOr | undefined): string {
  if (node?.type === 'BraceGroup') return headOf(node.body.commands.at(-1)?.command)
  if (node?.type !== 'Command') return UNKNOWN
  const [first] = node.args
  return node.name?.value === 'git' ? `git ${first?.text}` : (node.name?.value ?? '')
}

function branchOff(scope: Scope, run: (branch: Scope) => Output, undecided = true): { branch: Scope; output: Output } {
  const condition: Condition = { holds: true, undecided, outer: scope.condition }
  const branch = scope.fork({ condition })
  const output = run(branch)
  condition.holds = false
  return { branch, output: () => (output() === '' ? '' : UNKNOWN) }
}

/** Follows commands that may not run. */
export function perhaps(scope: Scope, run: (branch: Scope) => Output, rejoins = true, undecided = true): Output {
  const { branch, output } = branchOff(scope, run, undecided)
  if (rejoins && !branch.leftBy) scope.rejoin([scope, branch])
  return output
}

export function andOr(shell: Shell, { commands, operators }: AndOr, scope: Scope): Output {
  const lastOr = operators.lastIndexOf('||')
  const fallback = commands[lastOr + 1]
  // `git diff --quiet || git stash` skips the stash only where there is nothing to save.
  const savesIfDirty = lastOr === 0 && /^git diff/.test(headOf(commands[0])) && headOf(fallback) === 'git stash'
  if (savesIfDirty) return allOf(shell, commands, scope, true)
  if (lastOr === -1 || !fallback) return allOf(shell, commands, scope, false)
  const outer = scope.condition
  const succeeded: Condition = { holds: true, outer }
  const before = scope.folders
  const leaves = LEAVES.has(headOf(fallback))
  const left = { commands: commands.slice(0, lastOr + 1), operators: operators.slice(0, lastOr) }
  scope.condition = succeeded
  const output = left.operators.includes('||')
    ? shell.nested(() => andOr(shell, { type: 'AndOr', pos: 0, end: 0, ...left }, scope))
    : allOf(shell, left.commands, scope, leaves)
  scope.condition = outer
  // The fallback runs only where the left side failed, and so saved nothing.
  succeeded.holds = false
  const recover = (branch: Scope): Output => {
    if (scope.foldersOnFailure.length > 0) branch.mayAlsoBeIn(before)
    return shell.node(fallback, branch)
  }
  const recovered = perhaps(scope, recover, !leaves)
  succeeded.holds = true
  if (leaves) scope.foldersOnFailure = []
  return joined([() => output() || recovered(), allOf(shell, commands.slice(lastOr + 2), scope, false)])
}

function allOf(shell: Shell, commands: readonly PipelineNode[], scope: Scope, mustSucceed: boolean): Output {
  const doubtful = mustSucceed ? -1 : commands.findIndex((command) => !SELDOM_FAILS.test(headOf(command)))
  const certain = doubtful === -1 ? commands : commands.slice(0, doubtful + 1)
  const outputs = certain.map((command) => shell.node(command, scope))
  const rest = commands.slice(certain.length)
  if (rest.length === 0) return joined(outputs)
  const run = (branch: Scope): Output => joined(rest.map((command) => shell.node(command, branch)))
  const undecided = commands.slice(0, -1).some((command) => ASKS.test(headOf(command)))
  return joined([...outputs, perhaps(scope, run, !LEAVES.has(headOf(rest.at(-1))), undecided)])
}

export function conditional(shell: Shell, node: If, scope: Scope): Output {
  const arms = [node, ...node.elif].map(({ clause, then }) => [clause, then])
  const followed = [...arms, node.else ? [node.else] : []].map((lists) => ({
    leaves: LEAVES.has(headOf(lists.at(-1)?.commands.at(-1)?.command)),
    ...branchOff(scope, (branch) => joined(lists.map((list) => shell.node(list, branch)))),
  }))
  const staying = followed.filter(({ leaves, branch }) => !leaves && !branch.leftBy).map(({ branch }) => branch)
  if (staying.length > 0) scope.rejoin(staying)
  return joined(followed.map(({ output }) => output))
}

export function forLoop(shell: Shell, node: For | Select, scope: Scope): Output {
  const words = shell.words(scope)
  const values = node.wordlist?.flatMap((word) => words.fields(word)) ?? scope.positional.slice(1)
  const outputs: Output[] = []
  for (const value of shell.turns(values)) {
    scope.set(node.name.value, [value])
    outputs.push(shell.node(node.body, scope))
    if (endsLoop(scope)) break
  }
  return joined(outputs)
}

/** Called after each turn. A `break` or a `continue` reaches no further than this. */
export function endsLoop(scope: Scope): boolean {
  const { leftBy } = scope
  if (leftBy === 'break' || leftBy === 'continue') scope.leftBy = undefined
  return leftBy !== undefined && leftBy !== 'continue'
}

/** A loop that reads lines is followed for each line; any other, once. */
export function whileLoop(shell: Shell, node: While, scope: Scope): Output {
  const first = node.clause.commands[0]?.command
  const reads = headOf(first?.type === 'AndOr' ? first.commands[0] : first) === 'read'
  const input = reads ? scope.stdin() : UNKNOWN
  const lines = isKnown(input) ? shell.turns(linesOf(input)) : [UNKNOWN]
  perhaps(scope, (branch) => {
    branch.standsForManyTurns ||= !isKnown(input)
    for (const line of lines) {
      shell.withInput(
        branch,
        () => `${line}\n`,
        () => shell.node(node.clause, branch),
      )
      shell.node(node.body, branch)
      if (endsLoop(branch)) break
    }
    return unknownOutput
  })
  return unknownOutput
}
