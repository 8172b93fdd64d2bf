import { basename } from 'node:path'
import { wildcardMatcher } from '../shell/wildcards.js'
import { entriesOf, statsOf } from './disk.js'
import { posixPattern } from './text-filters.js'

export interface Visit {
  /** As find would print it. */
  path: string
  real: string
  type: string
  pruned: boolean
}

export interface FindAction {
  kind: 'print' | 'delete' | 'exec' | 'execdir'
  argv: string[]
  /** It ends in `+`. */
  batches: boolean
  visits: Visit[]
}

/** Undefined where we cannot tell, which counts as a match for whatever follows. */
type Test = (visit: Visit) => boolean | undefined

const UNITS: Record<string, number> = { c: 1, b: 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 }
const WITH_NO_VALUE = /^-(depth|d|xdev|mount|follow|noleaf|daystart|true|quit|ls|ignore_readdir_race)$/

function compares(wanted: string, actual: number): boolean {
  const amount = Math.abs(Number.parseFloat(wanted))
  return wanted.startsWith('+') ? actual > amount : wanted.startsWith('-') ? actual < amount : actual === amount
}

const minutesOld = ({ real }: Visit): number => (Date.now() - (statsOf(real)?.mtimeMs ?? 0)) / 60_000

/** Reads find's expression, and collects for each action the entries that reach it. */
export class FindExpression {
  readonly actions: FindAction[] = []
  minDepth = 0
  maxDepth = Number.POSITIVE_INFINITY
  /** Some test narrows the entries by more than their type or depth. */
  hasFilter = false
  /** No such test comes ahead of `-delete`. One that follows it comes too late. */
  deletesEverything = false
  readonly test: Test
  private position = 0

  constructor(
    private readonly words: readonly string[],
    private readonly extended: boolean,
  ) {
    const test = this.either()
    const print = this.actions.length === 0 ? this.action('print') : undefined
    this.test = print ? (visit) => test(visit) !== false && print(visit) : test
  }

  private either(): Test {
    const left = this.both()
    if (!/^(-o|-or|,)$/.test(this.words[this.position] ?? '')) return left
    this.position++
    const right = this.either()
    return (visit) => {
      const first = left(visit)
      return first === false ? right(visit) : first || right(visit) || undefined
    }
  }

  private both(): Test {
    const tests: Test[] = []
    while (!/^(-o|-or|,|\))$/.test(this.words[this.position] ?? ')')) tests.push(this.single())
    return (visit) => {
      let result: boolean | undefined = true
      for (const test of tests) {
        const outcome = test(visit)
        if (outcome === false) return false
        result &&= outcome
      }
      return result
    }
  }

  private single(): Test {
    const word = this.next()
    if (word === '!' || word === '-not') {
      const inner = this.single()
      return (visit) => {
        const outcome = inner(visit)
        return outcome === undefined ? undefined : !outcome
      }
    }
    if (word !== '(') return this.primary(word)
    const group = this.either()
    this.position++
    return group
  }

  private primary(word: string): Test {
    if (word === '-a' || word === '-and' || WITH_NO_VALUE.test(word)) return () => true
    this.deletesEverything ||= word === '-delete' && !this.hasFilter
    if (word === '-delete') return this.action('delete')
    if (word === '-print' || word === '-print0') return this.action('print')
    if (/^-(exec|ok)(dir)?$/.test(word)) return this.command(word.endsWith('dir') ? 'execdir' : 'exec')
    if (word === '-prune') return (visit) => Object.assign(visit, { pruned: true }).pruned
    if (/^-(maxdepth|mindepth|regextype|printf|type)$/.test(word)) return this.setting(word, this.next())
    if (!/^-(empty|false|readable|writable|executable|nouser|nogroup)$/.test(word))
      return this.filter(word, this.next())
    this.hasFilter = true
    if (word !== '-empty') return () => (word === '-false' ? false : undefined)
    return ({ real, type }) => (type === 'd' ? entriesOf(real).length : statsOf(real)?.size) === 0
  }

  private setting(word: string, value: string): Test {
    if (word === '-maxdepth') this.maxDepth = Number(value)
    if (word === '-mindepth') this.minDepth = Number(value)
    if (word === '-printf') return this.action('print', [value])
    return word === '-type' ? ({ type }) => value.includes(type) : () => true
  }

  private filter(word: string, value: string): Test {
    this.hasFilter ||= value !== '*'
    const matches = wildcardMatcher(value, word.startsWith('-i'))
    if (/^-i?name$/.test(word)) return ({ path }) => matches(basename(path))
    if (/^-i?(path|wholename)$/.test(word)) return ({ path }) => matches(path)
    if (word === '-mtime') return (visit) => compares(value, Math.floor(minutesOld(visit) / 1_440))
    if (word === '-mmin') return (visit) => compares(value, Math.ceil(minutesOld(visit)))
    if (word === '-size')
      return ({ real }) => compares(value, Math.ceil((statsOf(real)?.size ?? 0) / (UNITS[value.slice(-1)] ?? 512)))
    const extended = this.extended || this.words.includes('-regextype')
    const pattern = /^-i?regex$/.test(word) ? posixPattern(value, extended) : undefined
    const expression = pattern && new RegExp(`^(?:${pattern.source})$`, word === '-iregex' ? 'i' : '')
    return ({ path }) => expression?.test(path)
  }

  private command(kind: FindAction['kind']): Test {
    const ends = (word: string, index: number): boolean =>
      word === ';' || (word === '+' && this.words[index - 1] === '{}')
    const found = this.words.findIndex((word, index) => index >= this.position && ends(word, index))
    const end = found === -1 ? this.words.length : found
    const collect = this.action(kind, this.words.slice(this.position, end), this.words[end] === '+')
    this.position = end + 1
    // As a test, the command's own exit code narrows what follows.
    this.hasFilter ||= this.words.slice(end).includes('-delete')
    return (visit) => collect(visit) && undefined
  }

  private action(kind: FindAction['kind'], argv: string[] = [], batches = false): Test {
    const visits: Visit[] = []
    this.actions.push({ kind, argv, batches, visits })
    return (visit) => visits.push(visit) > 0
  }

  private next(): string {
    return this.words[this.position++] ?? ''
  }
}
