import type { Language } from '../effects.js'
import { UNKNOWN } from '../shell/values.js'
import { CWD_EXPRESSION, HOME_EXPRESSION } from '../vocabulary/calls.js'

const STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\.|[^\x60\\])*\x60`
const PLACEHOLDER = /\ue000(\d+)\ue000/g
const LITERAL = /^([rbfu]{0,2})\ue000(\d+)\ue000$/i
const PATH_CALL =
  /^(?:[\w.]+|require\([^()]*\))?\.?\b(?:Path|str|expanduser|expand_path|abspath|realpath|resolve|join)\((.*)\)$/s
const LOOKUP_DEPTH = 5

/** A program's text with its comments gone and its strings set aside, so that words in them are never taken for calls. */
export class CodeText {
  readonly code: string
  readonly strings: string[] = []
  private readonly renamed = new Map<string, string>()

  constructor(
    source: string,
    language: Language,
    private readonly home: string,
  ) {
    const comment = language === 'javascript' ? String.raw`(?<![:\\])//.*|/\*[\s\S]*?\*/` : '(?<![$])#.*'
    this.code = source.replace(new RegExp(`(${STRING})|${comment}`, 'g'), (_, text: string | undefined) =>
      text ? `\ue000${this.strings.push(text) - 1}\ue000` : '',
    )
    for (const [imports] of this.code.matchAll(/\bimport [^;\n]*|\b(?:const|let|var) ?\{[^}]*\}/g)) {
      for (const [, from = '', to = ''] of imports.matchAll(/(\w+)(?: as |: ?)(\w+)/g)) this.renamed.set(to, from)
    }
  }

  /** The arguments of the call whose bracket opens just before `start`. */
  argumentsAt(start: number): string[] {
    return splitOutsideBrackets(this.code.slice(start), ',')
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
    // A loop may run over a list that has a name of its own.
    const items = itemsOf(definition) ?? itemsOf(this.definitionOf(definition) ?? '')
    return (items ?? [expression]).map((item) => this.textOf(item))
  }

  textOf(expression: string, depth = 0): string {
    const inner = (part: string): string => (depth < LOOKUP_DEPTH ? this.textOf(part, depth + 1) : UNKNOWN)
    const [, prefix = '', index] = expression.match(LITERAL) ?? []
    if (index) return this.literal(Number(index), /f/i.test(prefix))
    const definition = this.definitionOf(expression)
    if (definition) return inner(definition)
    for (const operator of ['+', '/']) {
      const parts = splitOutsideBrackets(expression, operator)
      if (parts.length > 1) return parts.map(inner).join(operator === '+' ? '' : '/')
    }
    const [bracketed, ...others] = expression.startsWith('(') ? (itemsOf(expression) ?? []) : []
    if (bracketed && others.length === 0) return inner(bracketed)
    const pathParts = expression.match(PATH_CALL)?.[1]
    if (pathParts !== undefined)
      return splitOutsideBrackets(pathParts, ',')
        .map(inner)
        .join('/')
        .replace(/^~(?=\/|$)/, this.home)
    const spelled = expression.replace(PLACEHOLDER, (_, at: string) => this.strings[Number(at)] ?? '')
    if (HOME_EXPRESSION.test(spelled)) return this.home
    return CWD_EXPRESSION.test(spelled) ? '.' : UNKNOWN
  }

  /** The pattern behind a loop variable, as in `for p in Path('.').rglob('*.pyc')`. */
  globOf(name: string): string | undefined {
    if (!/^\w+$/.test(name)) return undefined
    const loop = new RegExp(String.raw`\bfor ${name} in (\S*?)\.?\b(r|i)?glob\(([^,)]+)`)
    const [, folder = '', kind, pattern] = this.code.match(loop) ?? []
    const prefix = /^(glob)?$/.test(folder) ? '' : `${this.textOf(folder)}/`
    return pattern && `${prefix}${kind === 'r' ? '**/' : ''}${this.textOf(pattern)}`
  }

  /** What a variable is given, if that happens in one place only. A loop over a list gives it the list. */
  private definitionOf(name: string): string | undefined {
    if (!/^[a-z_]\w*$/i.test(name)) return undefined
    const ways = [
      String.raw`(?<![\w.])${name}\s*=(?![=>])\s*([^;\n]+)`,
      String.raw`\bfor\b[ (]+(?:const |let )?${name} (?:in|of) (\[[^\][]*\]|\([^()]*\)|\w+)(?=\s*(?:[:\])]|if\b))`,
      String.raw`(?<![\w)])(\[[^\][]*\])\.(?:forEach|map|each)\s*(?:\(\s*\(?|(?:\{|do)\s*\|)${name}\b`,
      // Adding to it makes it unknown.
      String.raw`(?<![\w.])${name}(?:\s*(?:\+=|<<)|\.(?:append|extend|insert|push|unshift)\b)`,
    ]
    const [only, ...others] = this.code.matchAll(new RegExp(ways.join('|'), 'g'))
    return others.length === 0 ? only?.slice(1).find(Boolean)?.trim() : undefined
  }

  literal(index: number, interpolates = false): string {
    const quoted = this.strings[index] ?? ''
    const text = /^("""|''')/.test(quoted) ? quoted.slice(3, -3) : quoted.slice(1, -1)
    const holes = interpolates ? /\{[^}]*\}/g : quoted.startsWith('`') ? /[$#]\{[^}]*\}/g : /#\{[^}]*\}/g
    return text.replace(holes, UNKNOWN).replace(/\\(["'\\n])/g, (_, letter: string) => (letter === 'n' ? '\n' : letter))
  }
}

/** The items of a list or a tuple. Undefined for any other expression. */
function itemsOf(expression: string): string[] | undefined {
  const [, inside] = expression.match(/^[[(](.*)[\])]$/s) ?? []
  const closesEarly = inside !== undefined && splitOutsideBrackets(inside, '\0').join() !== inside.trim()
  return inside === undefined || closesEarly ? undefined : splitOutsideBrackets(inside, ',')
}

/** Ends at a bracket that closes one opened before the text. */
function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts = ['']
  let depth = 0
  for (const character of text) {
    if ('([{'.includes(character)) depth++
    if (')]}'.includes(character) && --depth < 0) break
    if (character === separator && depth === 0) parts.push('')
    else parts[parts.length - 1] += character
  }
  return parts.map((part) => part.trim()).filter(Boolean)
}
