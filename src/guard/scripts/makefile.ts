import { resolve } from 'node:path'
import { UNKNOWN } from '../shell/values.js'
import type { Read } from './files.js'
import { isPlain, MakeVariables, splitAtCommas, wordsOf } from './make-variables.js'

export interface MakeRule {
  targets: string[]
  prerequisites: string[]
  recipe: { line: string; undecided: boolean }[]
}

const INCLUDE_DEPTH = 8
const ASSIGNMENT = /^((?:(?:export|override|private)\s+)*)([^\s:=+?!]+)\s*(:{1,3}|[+?!])?=\s*(.*)$/s

/** The rules and variables of a GNU Makefile, with those of the files that it includes. */
export class Makefile {
  readonly rules: MakeRule[] = []
  readonly variables: MakeVariables
  readonly exported = new Set<string>()
  /** The variables that a target sets for itself and its prerequisites. */
  readonly targetVariables = new Map<string, Record<string, string>>()
  /** For each open conditional: whether this part is read, and whether an earlier one was. Undefined is "cannot tell". */
  private readonly open: { active: boolean | undefined; taken: boolean | undefined }[] = []

  constructor(
    private readonly folder: string,
    private readonly read: Read,
    private readonly glob: (pattern: string) => string[],
    environment: Record<string, string | undefined>,
    private readonly overrides: Record<string, string>,
  ) {
    this.variables = new MakeVariables(folder, glob)
    const given = {
      RM: 'rm -f',
      CC: 'cc',
      CXX: 'c++',
      AR: 'ar',
      ...environment,
      MAKE: 'make',
      CURDIR: folder,
      PWD: folder,
    }
    for (const [name, value = ''] of Object.entries({ ...given, ...overrides }))
      this.variables.values.set(name, escaped(value))
  }

  include(path: string, depth = 0): boolean {
    const text = depth < INCLUDE_DEPTH ? this.read(resolve(this.folder, path)) : undefined
    if (text === undefined) return false
    this.assign('MAKEFILE_LIST', '+', path)
    const lines = text.split(/(?<!\\)\n/)
    let rule: MakeRule | undefined
    for (let index = 0; index < lines.length; index++) {
      const raw = lines[index] ?? ''
      const isSkipped = this.open.some(({ active }) => active === false)
      if (rule && raw.startsWith('\t')) {
        if (!isSkipped) rule.recipe.push({ line: raw.slice(1), undecided: this.isUndecided() })
        continue
      }
      const line = raw
        .replace(/\s*\\\n\s*/g, ' ')
        .replace(/(?<!\\)#.*/s, '')
        .trim()
      const defined = line.match(/^(?:(?:export|override)\s+)*define\s+([^\s:=]+)/)?.[1]
      if (defined) {
        const length = lines.slice(index + 1).findIndex((later) => /^\s*endef\b/.test(later))
        if (!isSkipped) this.assign(defined, '', lines.slice(index + 1, index + 1 + length).join('\n'))
        index += length + 1
      } else if (line !== '' && !this.readConditional(line) && !isSkipped) rule = this.readLine(line, depth)
    }
    return true
  }

  private isUndecided(): boolean {
    return this.open.some(({ active }) => active === undefined)
  }

  private readConditional(line: string): boolean {
    const [whole, otherwise, keyword, rest = ''] =
      line.match(/^(else\b\s*)?(?:(ifn?(?:eq|def)|endif)\b\s*(.*))?$/s) ?? []
    if (whole === undefined) return false
    const earlier = otherwise || keyword === 'endif' ? this.open.pop() : { taken: false }
    if (keyword === 'endif') return true
    const truth = keyword ? this.truthOf(keyword, rest) : true
    const active = earlier?.taken || truth === false ? false : earlier?.taken === undefined ? undefined : truth
    const taken = earlier?.taken || truth ? true : earlier?.taken === undefined ? undefined : truth
    this.open.push({ active, taken })
    return true
  }

  private truthOf(keyword: string, rest: string): boolean | undefined {
    const quoted = [...rest.matchAll(/(["'])(.*?)\1/g)].map(([, , text = '']) => text)
    const sides = keyword.endsWith('def')
      ? [`$(${rest})`, '']
      : rest.startsWith('(')
        ? splitAtCommas(rest.slice(1), 2)
        : quoted
    const [left = '', right = ''] = sides.map((side) => this.variables.expand(side).trim())
    if (!isPlain(left + right)) return undefined
    return (left === right) === (keyword === 'ifeq' || keyword === 'ifndef')
  }

  /** Gives the rule that the next lines' recipe belongs to. */
  private readLine(line: string, depth: number): MakeRule | undefined {
    const [, modifiers = '', name, operator = '', value = ''] = line.match(ASSIGNMENT) ?? []
    if (name) {
      if (modifiers.includes('export')) this.exported.add(name)
      this.assign(this.variables.expand(name), operator, value)
      return undefined
    }
    const [, optional, included] = line.match(/^([-s])?include\s+(.*)/) ?? []
    if (included) {
      const expanded = this.variables.expand(included)
      const paths = wordsOf(expanded).flatMap((word) => (word.includes('*') ? this.glob(word) : [word]))
      const missing = paths.filter((path) => !this.include(path, depth + 1))
      if (!isPlain(expanded) || (missing.length > 0 && !optional)) this.variables.isComplete = false
      return undefined
    }
    if (/^export\s/.test(line)) for (const word of wordsOf(line).slice(1)) this.exported.add(word)
    const [head = '', ...inline] = line.split(';')
    const [, left, right = ''] = this.variables.expand(head).match(/^([^:]+?)\s*&?::?(.*)$/s) ?? []
    if (!left) return undefined
    const targets = wordsOf(left)
    const [, , variable, , text = ''] = right.trim().match(ASSIGNMENT) ?? []
    if (variable) {
      for (const target of targets)
        this.targetVariables.set(target, { ...this.targetVariables.get(target), [variable]: text })
      return undefined
    }
    const recipe = inline.length > 0 ? [{ line: inline.join(';'), undecided: this.isUndecided() }] : []
    const rule = { targets, prerequisites: wordsOf(right.replace(/.*:|\|/g, ' ')), recipe }
    this.rules.push(rule)
    return rule
  }

  private assign(name: string, operator: string, text: string): void {
    const { values } = this.variables
    if (Object.hasOwn(this.overrides, name) || (operator === '?' && values.has(name))) return
    if (this.isUndecided()) values.set(name, operator === '+' ? `${values.get(name) ?? ''} ${UNKNOWN}` : UNKNOWN)
    else if (operator === '+') values.set(name, `${values.get(name) ?? ''} ${text}`.trim())
    else if (operator === '!') values.set(name, `$(shell ${text})`)
    else values.set(name, operator.startsWith(':') ? escaped(this.variables.expand(text)) : text)
  }
}

const escaped = (text: string): string => text.replaceAll('$', '$$$$')
