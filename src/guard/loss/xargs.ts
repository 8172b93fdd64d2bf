import type { EffectOf } from '../effects.js'
import type { Follow, Invocation } from '../shell/host.js'
import { isKnown, joined, type Output, UNKNOWN, unknownOutput } from '../shell/values.js'
import { effectsOf, programName } from '../vocabulary/index.js'

const SCRIPT_PATH = /^\.\.?\/\S+$|^\S+\.(sh|py|[cm]?[jt]s)$/
/** A script is read anew for each item, so it is followed for the first few, and once more for the rest. */
const SCRIPT_TURNS = 20

interface Repeated {
  argv: string[]
  placeholder?: string
  perItem: boolean
  cwd?: string
}

/** Whether a command is harmless whatever it is given, so that its items need not be worked out. */
export function doesNothing(call: Invocation, [name = '', ...rest]: readonly string[]): boolean {
  const args = [...rest, UNKNOWN]
  return effectsOf({ ...call, program: programName(name), argv: [name, ...args], args }).every(
    ({ kind }) => kind === 'unread',
  )
}

export function runForEach(
  { argv, placeholder, perItem, cwd }: Repeated,
  items: readonly string[],
  follow: Follow,
): Output {
  const isLastWord =
    placeholder === undefined || argv.findIndex((word) => word.includes(placeholder)) === argv.lastIndexOf(placeholder)
  // One `rm` of them all says the same as one for each, and gives one reason.
  const together = !perItem || (isLastWord && argv[0] === 'rm')
  const readsScript = SCRIPT_PATH.test(argv[/^(\w*sh|python3?|node)$/.test(argv[0] ?? '') ? 1 : 0] ?? '')
  const turns = readsScript && items.length > SCRIPT_TURNS ? [...items.slice(0, SCRIPT_TURNS), UNKNOWN] : items
  const groups = together ? [items] : turns.map((item) => [item])
  const filled = (group: readonly string[]): string[] =>
    placeholder === undefined
      ? [...argv, ...group]
      : argv.flatMap((word) => (word === placeholder ? group : word.replaceAll(placeholder, () => group.join(' '))))
  return joined(
    items.length === 0 ? [] : groups.flatMap((group) => follow({ kind: 'run', argv: filled(group), cwd }) ?? []),
  )
}

export function judgeXargs(call: Invocation, effect: EffectOf<'xargs'>, follow: Follow): Output {
  const { argv, separator } = effect
  const items = (): string[] => {
    const text = effect.items().replaceAll('\0', '\n')
    if (!isKnown(text)) return [UNKNOWN]
    if (separator !== undefined)
      return text
        .split(separator)
        .map((item) => item.trim())
        .filter(Boolean)
    return (text.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/g) ?? []).map((item) => item.replace(/\\(.)|["']/g, '$1'))
  }
  if (argv.join() === 'echo') return () => `${items().join(' ')}\n`
  if (!doesNothing(call, argv)) return runForEach(effect, items(), follow)
  // A team's rule may still be about it.
  runForEach(effect, [UNKNOWN], follow)
  return unknownOutput
}
