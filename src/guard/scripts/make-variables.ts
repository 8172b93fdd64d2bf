import { basename, dirname, resolve } from 'node:path'
import { isKnown, UNKNOWN } from '../shell/values.js'
import { escapeRegExp } from '../shell/wildcards.js'

const DEPTH_LIMIT = 20
const LENGTH_LIMIT = 100_000

export const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean)
const eachWord = (text: string, change: (word: string) => string): string => wordsOf(text).map(change).join(' ')

/** The part of a word that `%` stands for. */
export function stemOf(pattern: string, word: string): string | undefined {
  const match = word.match(`^${escapeRegExp(pattern).replace('%', '(.*)')}$`)
  return match ? (match[1] ?? '') : undefined
}

const patsubst = (from: string, to: string, text: string): string =>
  eachWord(text, (word) => {
    const stem = stemOf(from.trim(), word)
    return stem === undefined ? word : to.replace('%', () => stem)
  })
const filter = (keeps: boolean, patterns: string, text: string): string =>
  wordsOf(text)
    .filter((word) => wordsOf(patterns).some((pattern) => stemOf(pattern, word) !== undefined) === keeps)
    .join(' ')

/** GNU make's functions that depend on their arguments alone. */
const FUNCTIONS: Record<string, (first: string, second: string, third: string) => string> = {
  patsubst,
  subst: (from, to, text) => text.split(from).join(to),
  addprefix: (prefix, text) => eachWord(text, (word) => prefix.trim() + word),
  addsuffix: (suffix, text) => eachWord(text, (word) => word + suffix.trim()),
  dir: (text) => eachWord(text, (word) => `${dirname(word)}/`),
  notdir: (text) => eachWord(text, (word) => basename(word)),
  filter: (patterns, text) => filter(true, patterns, text),
  'filter-out': (patterns, text) => filter(false, patterns, text),
  findstring: (part, text) => (text.includes(part) ? part : ''),
  firstword: (text) => wordsOf(text)[0] ?? '',
  lastword: (text) => wordsOf(text).at(-1) ?? '',
  strip: (text) => wordsOf(text).join(' '),
  sort: (text) => wordsOf(text).sort().join(' '),
  if: (condition, yes, no) => (condition.trim() ? yes : no),
  or: (...choices) => choices.find((choice) => choice.trim()) ?? '',
  info: () => '',
  warning: () => '',
}

/** A Makefile's variables, each kept as text that is yet to be expanded. */
export class MakeVariables {
  readonly values = new Map<string, string>()
  /** False once a part could not be read, which may define anything. */
  isComplete = true

  constructor(
    private readonly folder: string,
    private readonly glob: (pattern: string) => string[],
  ) {}

  /** `$(shell …)` becomes the shell's own substitution, which is followed with the recipe. */
  expand(text: string, locals: Record<string, string> = {}, depth = 0): string {
    if (depth > DEPTH_LIMIT) return UNKNOWN
    let result = ''
    let at = 0
    for (let dollar = text.indexOf('$'); dollar !== -1; dollar = text.indexOf('$', at)) {
      const next = text.charAt(dollar + 1)
      const isBracketed = next === '(' || next === '{'
      const reference = isBracketed ? (splitAtCommas(text.slice(dollar + 2), 1)[0] ?? '') : next
      result += text.slice(at, dollar) + (next === '$' ? '$' : this.valueOf(reference, locals, depth + 1))
      at = dollar + reference.length + (isBracketed ? 3 : 1)
      if (result.length > LENGTH_LIMIT) return UNKNOWN
    }
    return result + text.slice(at)
  }

  private valueOf(reference: string, locals: Record<string, string>, depth: number): string {
    const expand = (text: string, more = {}): string => this.expand(text, { ...locals, ...more }, depth)
    const [, name = '', rest] = reference.match(/^([\w-]+)\s+(.*)$/s) ?? []
    if (rest === undefined) {
      const [, variable = '', from, to = ''] = expand(reference).match(/^(.*?)(?::(.*)=(.*))?$/s) ?? []
      const stored = this.values.get(variable) ?? (this.isComplete && isKnown(variable) ? '' : UNKNOWN)
      const value = Object.hasOwn(locals, variable) ? (locals[variable] ?? '') : expand(stored)
      if (from === undefined) return value
      if (!isPlain(value)) return UNKNOWN
      return from.includes('%') ? patsubst(from, to, value) : patsubst(`%${from}`, `%${to}`, value)
    }
    if (name === 'shell') return `$( ${expand(rest)} )`
    if (name === 'eval') this.isComplete = false
    const [first = '', second = '', third = ''] = splitAtCommas(rest, 3)
    if (name === 'foreach') return eachWord(expand(second), (word) => expand(third, { [first.trim()]: word }))
    const args = splitAtCommas(rest, name === 'call' ? Number.POSITIVE_INFINITY : 3).map((arg) => expand(arg))
    const [one = '', two = '', three = ''] = args
    if (name === 'call') return expand(this.values.get(one.trim()) ?? UNKNOWN, { ...args })
    if (!args.every(isPlain)) return UNKNOWN
    if (name === 'wildcard') return wordsOf(one).flatMap(this.glob).join(' ')
    if (name === 'abspath' || name === 'realpath') return eachWord(one, (word) => resolve(this.folder, word))
    return Object.hasOwn(FUNCTIONS, name) ? (FUNCTIONS[name]?.(one, two, three) ?? UNKNOWN) : UNKNOWN
  }
}

/** Known without asking a shell. */
export const isPlain = (value: string): boolean => isKnown(value) && !value.includes('$( ')

/** Into `most` parts at most, up to a bracket that closes one opened before the text. */
export function splitAtCommas(text: string, most: number): string[] {
  const parts: string[] = []
  let start = 0
  let end = 0
  for (let depth = 0; end < text.length; end++) {
    const character = text.charAt(end)
    if (character === '(' || character === '{') depth++
    if ((character === ')' || character === '}') && --depth < 0) break
    if (character === ',' && depth === 0 && parts.length + 1 < most) {
      parts.push(text.slice(start, end))
      start = end + 1
    }
  }
  return [...parts, text.slice(start, end)]
}
