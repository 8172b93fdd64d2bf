import { forEachChild, type HereDoc, type ParsedScript, type SyntaxNode, type Word, type WordPart } from 'unbash'
import { system } from '../../fs/system.js'
import { expandBraces } from './braces.js'
import { forgetAssigned } from './builtins.js'
import { type Host, pathFrom } from './host.js'
import { expandParameter, type Operands } from './parameters.js'
import type { Scope } from './scope.js'
import { isKnown, type Output, UNKNOWN } from './values.js'
import { escapeRegExp, hasWildcards, isLiteral, withoutEscapes } from './wildcards.js'

// A word is first turned into marked text, in which a backslash quotes a character and these two are no text at all.
const FIELD_BREAK = '\ufdd0'
const WAS_QUOTED = '\ufdd1'

const quoted = (text: string): string => text.replace(/[\\*?[\]{},~(]/g, '\\$&')
// The shell drops a NUL, which no argument can hold.
const unmarked = (text: string): string =>
  text.replaceAll(WAS_QUOTED, '').replaceAll('\0', '').replaceAll(FIELD_BREAK, ' ')
const withoutLineJoins = (text: string): string => text.replace(/\\./gs, (pair) => (pair === '\\\n' ? '' : pair))
const EVERY_ENTRY = /^(|.*\/)(?:\*+|\.\*|\.\[[!^]\.\]\*|\.\?\?\*|\?\*)(?:\/\**)*$/s

/** Expands the words of one command. */
export class Words implements Operands {
  /** The folders whose every entry a glob asked for. */
  readonly sweeps: string[] = []
  /** What each `<(…)` prints, by the name that stands for it. */
  readonly pipes = new Map<string, Output>()

  constructor(
    private readonly scope: Scope,
    private readonly host: Host,
    private readonly substitute: (script: ParsedScript | undefined) => Output,
  ) {}

  /** Braces, tilde, parameters, substitutions, splitting and globs. */
  fields(word: Word): string[] {
    if (isLiteral(word.text)) return [word.text]
    return expandBraces(this.marked(word, true))
      .flatMap((text) => this.withHome(text).split(FIELD_BREAK))
      .filter(Boolean)
      .flatMap((field) => this.globbed(unmarked(field)))
  }

  /** As the right side of an assignment: one value, with no splitting and no globs. */
  text(word: Word): string {
    return withoutEscapes(this.pattern(word))
  }

  pattern(word: Word): string {
    return unmarked(this.withHome(this.marked(word, false)))
  }

  hereDocument({ body, delimiter, operator }: HereDoc): string {
    const literal = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1')
    const text = body.parts ? withoutEscapes(unmarked(this.inQuotes(body.parts))) : literal
    return operator === '<<-' ? text.replace(/^\t+/gm, '') : text
  }

  /** Follows the substitutions inside something whose own value we do not work out, such as a test or a sum. */
  visit(node: SyntaxNode): void {
    if (node.type === 'ArithmeticCommand') forgetAssigned(node.body, this.scope)
    if (node.type === 'ArithmeticExpansion') forgetAssigned(node.text, this.scope)
    if (node.type === 'Script') this.substitute(node)
    else forEachChild(node, (child) => this.visit(child))
  }

  private marked(word: Word, splits: boolean): string {
    return word.parts ? this.markedParts(word.parts, splits) : withoutLineJoins(word.text)
  }

  private markedParts(parts: readonly WordPart[], splits: boolean): string {
    return parts.map((part) => this.markedPart(part, splits)).join('')
  }

  private markedPart(part: WordPart, splits: boolean): string {
    switch (part.type) {
      case 'Literal':
        return withoutLineJoins(part.text)
      case 'Glob':
      case 'ExtendedGlob':
        this.visit(part)
        return part.text
      case 'BraceExpansion':
        return part.parts ? `{${this.markedParts(part.parts, splits)}}` : part.text
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return WAS_QUOTED + quoted(part.value)
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.length === 0 ? WAS_QUOTED : this.inQuotes(part.parts)
      default:
        return this.values(part)
          .map((value) => value.replace(/[\\{},~]/g, '\\$&'))
          .map((value) => (splits ? this.split(value) : value))
          .join(FIELD_BREAK)
    }
  }

  private inQuotes(parts: readonly WordPart[]): string {
    const marked = (part: WordPart): string[] => this.values(part).map((value) => WAS_QUOTED + quoted(value))
    const isList = (part: WordPart): boolean => /^\$(@|\{@|\{\w+\[@\])/.test(part.text)
    return parts
      .map((part) => (isList(part) ? marked(part).join(FIELD_BREAK) : WAS_QUOTED + marked(part).join(' ')))
      .join('')
  }

  private values(part: WordPart): string[] {
    switch (part.type) {
      case 'Literal':
        return [part.value]
      case 'SimpleExpansion':
        return this.scope.lookUp(part.text.slice(1))?.slice(0, /[@*]/.test(part.text) ? undefined : 1) ?? [UNKNOWN]
      case 'ParameterExpansion':
        return expandParameter(part, this.scope, this)
      case 'CommandExpansion':
        return [this.substitute(part.script)().replace(/(?<!\n)\n+$/, '')]
      case 'ProcessSubstitution': {
        const name = `/dev/fd/${63 - this.pipes.size}`
        this.pipes.set(name, this.substitute(part.script))
        return [name]
      }
      default:
        this.visit(part)
        return [UNKNOWN]
    }
  }

  private split(value: string): string {
    const separators = escapeRegExp(this.scope.variables.get('IFS')?.[0] ?? ' \t\n').replaceAll('-', '\\-')
    // A comma among the separators arrives with the backslash that keeps it out of brace expansion.
    return value.replace(new RegExp(`\\\\?[${separators}]`, 'g'), FIELD_BREAK)
  }

  private withHome(text: string): string {
    return text.replace(
      /^(\w+=)?~([\w.+-]*)(?=\/|$)/,
      (_, assigned = '', user: string) => assigned + quoted(this.homeOf(user)),
    )
  }

  private homeOf(user: string): string {
    const variable = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user]
    if (typeof variable === 'string') return this.scope.lookUp(variable)?.[0] ?? UNKNOWN
    if (user === (process.env.USER ?? system().userInfo().username)) return system().homedir()
    return /^\d/.test(user) ? `~${user}` : UNKNOWN
  }

  private globbed(field: string): string[] {
    if (!hasWildcards(field) || !isKnown(field)) return [withoutEscapes(field)]
    const swept = field.match(EVERY_ENTRY)?.[1]
    if (swept !== undefined) this.sweeps.push(pathFrom(this.scope.cwd, withoutEscapes(swept)))
    const patterns = this.scope.globsMatchDots ? [field, field.replace(/(^|\/)\*(?=[^/]*$)/, '$1.*')] : [field]
    const matches = this.scope.elsewhere ? [] : patterns.flatMap((pattern) => this.host.glob(pattern, this.scope.cwd))
    return matches.length > 0 ? matches : [withoutEscapes(field)]
  }
}
