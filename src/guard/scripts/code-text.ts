import { join } from 'node:path'
import { system } from '../../fs/system.js'
import type { Language } from '../effects.js'
import { isKnown, UNKNOWN } from '../shell/values.js'
import { CWD_EXPRESSION, HOME_EXPRESSION } from '../vocabulary/calls.js'
import { withArgumentsNamed } from './code-arguments.js'
import { endOfExpression, itemsOf, splitOutsideBrackets } from './code-outline.js'

const STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\.|[^\x60\\])*\x60`
const REGEXP_LITERAL = String.raw`(?<=[=(,:] ?)/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+/`
const PLACEHOLDER = /\ue000(\d+)\ue000/g
const LITERAL = /^([rbfu]{0,2})\ue000(\d+)\ue000$/i
const PATH_CALL =
  /^(?:(?:(?:os\.)?path|pathlib|\w+Path|posix|File|require\([^()]*\))\.)?(Path|str|String|text|expanduser|expand_path|abspath|realpath|normpath|normalize|resolve|join|dirname|fileURLToPath|new URL)\((.*)\)$/s
const PATH_METHOD = /^(.+)\.(parent|parents\[(\d)\]|(?:resolve|absolute|expanduser|toString)\(\)|pathname)$/s
const ENVIRONMENT_LOOKUP =
  /^(?:process\.env\.(\w+)|(?:os\.)?(?:environ(?:\.get)?|getenv)[[(]([^,()]+)(?:,\s*(.+))?[\])])$/s
const LOOKUP_DEPTH = 12

/** A program's text with its comments gone and its strings set aside, so that words in them are never taken for calls. */
export class CodeText {
  readonly code: string
  readonly strings: string[] = []
  private readonly renamed = new Map<string, string>()
  /** Where variables are looked for, innermost first. */
  private readonly scopes: readonly string[]

  constructor(
    source: string,
    private readonly language: Language,
    private readonly home: string,
    /** The values of parameters, and of expressions such as `sys.argv[1]`. */
    private readonly given: ReadonlyMap<string, string[]> = new Map(),
  ) {
    const comment = language === 'javascript' ? String.raw`(?<![:\\])//.*|/\*[\s\S]*?\*/` : '(?<![$])#.*'
    const pattern = language === 'javascript' ? `|${REGEXP_LITERAL}` : ''
    const code = source.replace(new RegExp(`(${STRING})|${comment}${pattern}`, 'g'), (_, text: string | undefined) =>
      text ? `\ue000${this.strings.push(text) - 1}\ue000` : '',
    )
    this.code = withArgumentsNamed(code)
    this.scopes = [this.code]
    for (const [imports] of this.code.matchAll(/\bimport [^;\n]*|\b(?:const|let|var) ?\{[^}]*\}/g)) {
      for (const [, from = '', to = ''] of imports.matchAll(/(\w+)(?: as |: ?)(\w+)/g)) this.renamed.set(to, from)
    }
  }

  /** The arguments of the call whose bracket opens just before `start`. */
  argumentsAt(start: number): string[] {
    const hasBrackets = this.code.charAt(start - 1) === '('
    return splitOutsideBrackets(
      this.code.slice(start, endOfExpression(this.code, start, hasBrackets ? '' : ';\n')),
      ',',
    )
  }

  /** The same program, as one function sees it. */
  within(scopes: readonly string[], parameters: ReadonlyMap<string, string[]>): CodeText {
    return Object.assign(Object.create(this), { scopes, given: new Map([...this.given, ...parameters]) })
  }

  /** What a function's parameters hold when it is called with these arguments. */
  bind(parameters: readonly string[], args: readonly string[]): Map<string, string[]> {
    const valuesFor = (name: string, index: number): string[] => {
      const named = args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1)
      return this.valuesOf(named ?? args[index] ?? '')
    }
    return new Map(parameters.map((name, index) => [name, valuesFor(name, index)]))
  }

  /** The code with these stretches blanked. */
  without(stretches: readonly { start: number; end: number }[]): string {
    let at = 0
    let kept = ''
    for (const { start, end } of stretches.filter((stretch) => stretch.end > stretch.start)) {
      if (start >= at) kept += `${this.code.slice(at, start).replace(/\([^()]*\)(?=[^()]*$)/, '()')}{}`
      at = Math.max(at, end)
    }
    return kept + this.code.slice(at)
  }

  /** With its strings put back. */
  spelled(expression: string): string {
    return expression.replace(PLACEHOLDER, (_, at: string) => this.strings[Number(at)] ?? '')
  }

  isList(expression: string): boolean {
    return this.valuesOf(expression).length > 1
  }

  /** The name, call or bracketed expression that ends just before `end`. */
  expressionBefore(end: number): string {
    let start = end
    for (let depth = 0; start > 0; start--) {
      const character = this.code.charAt(start - 1)
      if (')]'.includes(character)) depth++
      else if (depth === 0 && !/[\w.]/.test(character)) break
      else if ('(['.includes(character)) depth--
    }
    return this.code.slice(start, end)
  }

  /** A name as it was before an import renamed it: `import subprocess as sp`, `{ execSync: run }`. */
  originalName(name: string): string {
    return name.replace(/^\w+/, (first) => this.renamed.get(first) ?? first)
  }

  /** A list's items, or the one value that any other expression has. */
  valuesOf(expression: string): string[] {
    const definition = this.definitionOf(expression) ?? expression
    const given = this.given.get(definition) ?? this.given.get(this.definitionOf(definition) ?? definition)
    if (given) return given
    // A loop may run over a list that has a name of its own.
    const items = itemsOf(definition) ?? itemsOf(this.definitionOf(definition) ?? '')
    return (items ?? [expression]).map((item) => this.textOf(item))
  }

  textOf(expression: string, depth = 0): string {
    const inner = (part: string): string => (depth < LOOKUP_DEPTH ? this.textOf(part, depth + 1) : UNKNOWN)
    const [, prefix = '', index] = expression.match(LITERAL) ?? []
    if (index) return this.literal(Number(index), /f/i.test(prefix), inner)
    const definition = this.definitionOf(expression)
    if (definition) return inner(definition)
    const [given, ...more] = this.given.get(expression) ?? []
    if (given !== undefined && more.length === 0) return given
    const chosen = this.withDefault(expression, inner)
    if (chosen !== undefined) return chosen
    const names = this.namesRunOver(expression)
    if (names) return names
    const [format = '', ...filling] = splitOutsideBrackets(expression, '%')
    if (filling.length === 1) {
      const values = filling.flatMap((value) => itemsOf(value) ?? [value]).map(inner)
      return inner(format).replace(/%[sd]/g, () => values.shift() ?? UNKNOWN)
    }
    for (const operator of ['+', '/']) {
      const parts = splitOutsideBrackets(expression, operator)
      if (parts.length > 1) return parts.map(inner).join(operator === '+' ? '' : '/')
    }
    const [bracketed, ...others] = expression.startsWith('(') ? (itemsOf(expression) ?? []) : []
    if (bracketed && others.length === 0) return inner(bracketed)
    const [, object, method = '', level = '0'] = expression.match(PATH_METHOD) ?? []
    if (object)
      return method.startsWith('parent') ? above(inner(object), Number(level) + 1) : this.atHome(inner(object))
    const [, operation, operands = ''] = expression.match(PATH_CALL) ?? []
    if (operation) return this.pathBy(operation, splitOutsideBrackets(operands, ',').map(inner))
    const spelled = this.spelled(expression)
    if (/\.(gettempdir|tmpdir)\(\)$/.test(spelled)) return system().tmpdir()
    if (HOME_EXPRESSION.test(spelled)) return this.home
    return CWD_EXPRESSION.test(spelled) ? '.' : UNKNOWN
  }

  /** An argument or an environment variable, which may have a fallback: `argv[2] || 'dist'`, `getenv('OUT', 'dist')`. */
  private withDefault(expression: string, inner: (part: string) => string): string | undefined {
    const [, first = expression, fallback] =
      expression.match(/^([\w.]+(?:\[[^\]]*\]|\([^()]*\))?)\s*(?:\|\||\?\?|\bor\b)\s*(.+)$/s) ?? []
    const [, variable, quoted, given] = first.match(ENVIRONMENT_LOOKUP) ?? []
    const [, list = '', index] = first.match(/^([\w.]+)\[(\d)\]$/) ?? []
    const items = index && this.given.get(this.definitionOf(list) ?? list)
    const name = variable ?? (quoted && inner(quoted))
    if (!items && !name) return undefined
    const value = items ? items[Number(index)] : this.given.get(`$${name}`)?.[0]
    const otherwise = fallback ?? given
    return value || (otherwise && inner(otherwise))
  }

  /** The pattern for a variable that runs over the names in a folder, or those with one ending. */
  private namesRunOver(name: string): string | undefined {
    if (!/^\w+$/.test(name)) return undefined
    const loop = String.raw`\bfor[ (]+(?:const |let )?${name} (?:in|of) (?:await )?[\w.]*(?:listdir|readdir(?:Sync)?)\([^()]*\)\s*[:)]`
    const filter = String.raw`[\s{]*if[ (]+${name}\.ends[wW]ith\((\ue000\d+\ue000)\)[:)](?![\s{]*continue)`
    const match = this.scopes[0]?.match(`${loop}(?:${filter})?`)
    return match ? `*${match[1] ? this.textOf(match[1]) : ''}` : undefined
  }

  private pathBy(operation: string, parts: readonly string[]): string {
    const [first = '.', second = UNKNOWN] = parts
    if (operation === 'dirname') return above(first, 1)
    if (operation === 'new URL') return `${above(second, 1)}/${first}`
    // All but JavaScript's join start afresh at an absolute part.
    const restarts = operation !== 'join' || this.language === 'python'
    const start = restarts ? parts.findLastIndex((part) => part.startsWith('/')) : 0
    return this.atHome(parts.slice(Math.max(start, 0)).join('/') || '.')
  }

  private atHome(path: string): string {
    return path.replace(/^~(?=\/|$)/, () => this.home)
  }

  /** The pattern behind a loop variable, as in `for p in Path('.').rglob('*.pyc')`. */
  globOf(name: string): string | undefined {
    if (!/^\w+$/.test(name)) return undefined
    const loop = new RegExp(String.raw`\bfor ${name} in (\S*?)\.?\b(r|i)?glob\(([^,)]+)`)
    const [, folder = '', kind, pattern] = this.scopes[0]?.match(loop) ?? []
    const prefix = /^(glob)?$/.test(folder) ? '' : `${this.textOf(folder)}/`
    return pattern && `${prefix}${kind === 'r' ? '**/' : ''}${this.textOf(pattern)}`
  }

  /** What a variable is given, if that happens in one place only. A loop over a list gives it the list. */
  private definitionOf(name: string): string | undefined {
    if (!/^[a-z_]\w*$/i.test(name)) return undefined
    const ways = [
      String.raw`(?<![\w.])${name}(?:\s*: *[\w[\]]+)?\s*=(?![=>])\s*()`,
      String.raw`\bfor\b[ (]+(?:const |let )?${name} (?:in|of) (\[[^\][]*\]|\([^()]*\)|sys\.argv\[1:\]|process\.argv\.slice\(2\)|\w+)(?=\s*(?:[:\])]|if\b))`,
      String.raw`(?<![\w).])(\[[^\][]*\]|\w+)\.(?:forEach|map|each)\s*(?:\(\s*\(?|(?:\{|do)\s*\|)${name}\b`,
      // Adding to it makes it unknown.
      String.raw`(?<![\w.])${name}(?:\s*(?:\+=|<<)|\.(?:append|extend|insert|push|unshift)\b)`,
      String.raw`\b(?:for|as)[ (]+(?:const |let |\w+, *)*${name}\b`,
    ]
    const pattern = new RegExp(ways.join('|'), 'g')
    // A parameter hides a variable of the same name further out.
    const scopes = this.given.has(name) ? [] : this.scopes
    const code = scopes.find((scope) => scope.search(pattern) !== -1) ?? ''
    const [only, ...others] = code.matchAll(pattern)
    if (!only || others.length > 0) return undefined
    const start = only.index + only[0].length
    return (
      only[1] === undefined ? only.slice(2).find(Boolean) : code.slice(start, endOfExpression(code, start))
    )?.trim()
  }

  literal(index: number, interpolates = false, fill = (_: string): string => UNKNOWN): string {
    const quoted = this.strings[index] ?? ''
    const text = /^("""|''')/.test(quoted) ? quoted.slice(3, -3) : quoted.slice(1, -1)
    const holes = interpolates ? /\{[^}]*\}/g : quoted.startsWith('`') ? /[$#]\{[^}]*\}/g : /#\{[^}]*\}/g
    return text
      .replace(holes, (hole) => fill(hole.slice(hole.indexOf('{') + 1, -1).trim()))
      .replace(/\\(["'\\n])/g, (_, letter: string) => (letter === 'n' ? '\n' : letter))
  }
}

const above = (path: string, levels: number): string =>
  isKnown(path) ? join(path, '../'.repeat(levels), '.') : UNKNOWN
