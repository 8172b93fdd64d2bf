import { attempt } from '../../errors.js'
import { asLines, linesOf } from '../shell/values.js'
import { escapeRegExp, withPlainClasses } from '../shell/wildcards.js'
import { readOptions } from '../vocabulary/options.js'
import { byName } from '../vocabulary/table.js'

// Just enough of the usual filters to follow a list of names down a pipe. Undefined means that we cannot tell.
type Filter = (args: readonly string[], lines: string[]) => string[] | undefined

export function posixPattern(pattern: string, extended: boolean, flags = ''): RegExp | undefined {
  const swapEscape = (token: string): string => {
    if (/^\\[<>]$/.test(token)) return '\\b'
    if (extended || !/^\\?[(){}|+?]$/.test(token)) return token
    return token.length === 1 ? `\\${token}` : token.slice(1)
  }
  const source = withPlainClasses(pattern)
    .replace(/^(\^?)\*/, '$1\\*')
    .replace(/\\.|./gs, swapEscape)
  return attempt(() => new RegExp(source, flags))
}

function grep(extendedByName: boolean): Filter {
  return (args, lines) => {
    const spec =
      'v|invert-match E|P|extended-regexp F|fixed-strings i|ignore-case w|word-regexp x|line-regexp e|regexp='
    const { has, values, operands } = readOptions(args, `${spec} o|c|l|n|r|R|q|f|A|B|C|other`)
    const patterns = has('regexp') ? values('regexp') : operands.slice(0, 1)
    if (has('other') || operands.length > (has('regexp') ? 0 : 1)) return undefined
    const extended = extendedByName || has('extended-regexp')
    const sources = patterns.map((pattern) =>
      has('fixed-strings') ? escapeRegExp(pattern) : posixPattern(pattern, extended)?.source,
    )
    if (sources.includes(undefined)) return undefined
    const [before, after] = has('line-regexp') ? ['^', '$'] : has('word-regexp') ? ['(?<!\\w)', '(?!\\w)'] : ['', '']
    const expression = new RegExp(`${before}(?:${sources.join('|')})${after}`, has('ignore-case') ? 'i' : '')
    return lines.filter((line) => expression.test(line) !== has('invert-match'))
  }
}

function lineCount(args: readonly string[]): string | undefined {
  const { value, operands } = readOptions(
    args.map((arg) => arg.replace(/^-(?=\d+$)/, '-n')),
    'n|lines=',
  )
  const count = value('lines') ?? '10'
  return operands.length === 0 && /^\+?\d+$/.test(count) ? count : undefined
}

const sed: Filter = (args, lines) => {
  const { has, values, operands } = readOptions(args, 'E|r|extended e|expression= n|quiet')
  const [script = '', ...more] = [...values('expression'), ...operands]
  const extended = has('extended')
  if (more.length > 0 || has('quiet')) return undefined
  const unwanted = script.match(/^\/([^/]*)\/d$/)?.[1]
  if (unwanted) return grep(extended)(['-v', '-e', unwanted], lines)
  const [name, pattern = '', replacement = '', flags, ...rest] = script.split(
    new RegExp(`(?<!\\\\)${escapeRegExp(script.charAt(1))}`),
  )
  const expression =
    name === 's' && rest.length === 0 && /^g?$/.test(flags ?? '-') && posixPattern(pattern, extended, flags)
  const template = replacement.replace(/\\(\d)|\\(.)|&/g, (_, group, plain) => (group ? `$${group}` : (plain ?? '$&')))
  return expression ? lines.map((line) => line.replace(expression, template)) : undefined
}

const awk: Filter = ([program = '', ...rest], lines) => {
  const [, negated, pattern, field] = program.match(/^\s*(?:(!?)\/([^/]*)\/)?\s*\{\s*print \$(\d|NF);?\s*\}\s*$/) ?? []
  if (!field || rest.length > 0) return undefined
  const chosen = pattern ? grep(true)([...(negated ? ['-v'] : []), '-e', pattern], lines) : lines
  return chosen?.map((line) => [line, ...line.trim().split(/\s+/)].at(field === 'NF' ? -1 : Number(field)) ?? '')
}

const cut: Filter = (args, lines) => {
  const { has, value, operands } = readOptions(args, 'd|delimiter= f|fields= c|characters=')
  const [, first, open] = (value('fields') ?? value('characters'))?.match(/^(\d+)(-?)$/) ?? []
  const delimiter = has('characters') ? '' : (value('delimiter') ?? '\t')
  if (!first || operands.length > 0) return undefined
  const part = (line: string): string =>
    line
      .split(delimiter)
      .slice(Number(first) - 1, open ? undefined : Number(first))
      .join(delimiter)
  return lines.map((line) => (line.includes(delimiter) ? part(line) : line))
}

const FILTERS = byName<Filter>({
  grep: grep(false),
  'egrep rg': grep(true),
  sed,
  awk,
  cut,
  'sort uniq': (args, lines) => {
    if (!args.every((arg) => /^-[uzr]+$/.test(arg))) return undefined
    const sorted = [...new Set(lines)].sort()
    return args.join().includes('r') ? sorted.reverse() : sorted
  },
  head: (args, lines) => (lineCount(args) === undefined ? undefined : lines.slice(0, Number(lineCount(args)))),
  tail: (args, lines) => {
    const count = lineCount(args)
    return count === undefined ? undefined : lines.slice(count.startsWith('+') ? Number(count) - 1 : -Number(count))
  },
  tr: ([first, second = ''], lines) => {
    if (first === '\\n' && /^( |\\0)$/.test(second)) return lines
    return first === '-d' && !/[-\\[]/.test(second)
      ? lines.map((line) => [...line].filter((letter) => !second.includes(letter)).join(''))
      : undefined
  },
  base64: (args, lines) =>
    /^(-d|-D|--decode)$/.test(args.join()) ? [Buffer.from(lines.join(''), 'base64').toString()] : undefined,
})

export function isTextFilter(program: string): boolean {
  return FILTERS.has(program)
}

export function filtered(program: string, args: readonly string[], input: string): string | undefined {
  const lines = FILTERS.get(program)?.(args, linesOf(input))
  return lines && asLines(lines)
}
