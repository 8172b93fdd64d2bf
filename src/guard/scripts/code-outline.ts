/**
 * How sure it is that a part of a program runs. A `branch` hangs on a test. A `handler` is a function that is handed
 * to something else, which may call it.
 */
export type Reach = 'certain' | 'branch' | 'handler'

/** A function, or the body of an `if` or the like. Offsets are into code whose strings and comments are set aside. */
export interface Block {
  start: number
  end: number
  /** The text that opens it. */
  head: string
  kind: 'function' | 'branch' | 'handler'
  name?: string
  parameters?: string[]
}

/** Tests that hold in the run that matters: the file is the program, or the thing to remove is there. */
const AS_GOOD_AS_TRUE =
  /^(?!.*(\bnot\b|!(?!=)|\band\b|&&)).*(__name__\s*==|require\.main\s*===?|import\.meta\.(main|url)|\b(exists(Sync)?|is_?dir|is_?file)\()/s
/** These call what they are given, there and then. */
const CALLS_AT_ONCE = /(\.(forEach|map|flatMap|then|finally)|\bPromise|^|[^\w\s)\]]|\n)\s*\(\s*(async\s*)?$/

const namesIn = (parameters: string): string[] =>
  parameters
    .replace(/[[({][^[\](){}]*[\])}]/g, '')
    .split(',')
    .map((parameter) => parameter.match(/\w+/)?.[0] ?? '')
    .filter((name) => name !== 'self' && name !== 'cls')

/** The offset just past the bracket that closes the one at `open`. */
function pastClosing(code: string, open: number): number {
  const brackets = /[[({]|([\])}])/g
  brackets.lastIndex = open
  for (let depth = 0, match = brackets.exec(code); match; match = brackets.exec(code)) {
    depth += match[1] ? -1 : 1
    if (depth === 0) return brackets.lastIndex
  }
  return code.length
}

/** The end of the expression or statement that starts here: at one of `stops`, or a bracket that it did not open. */
export function endOfExpression(code: string, start: number, stops = ';\n'): number {
  let at = start
  while (at < code.length && !`${stops})]}`.includes(code.charAt(at)))
    at = '([{'.includes(code.charAt(at)) ? pastClosing(code, at) : at + 1
  return at
}

/** Sorts items, given in the order of their places, by the innermost function around each. */
export function byOwner<Item>(
  blocks: readonly Block[],
  items: readonly Item[],
  placeOf: (item: Item) => number,
): Map<Block | undefined, Item[]> {
  const ahead = blocks.filter(({ kind }) => kind !== 'branch').sort((one, other) => other.start - one.start)
  const open: Block[] = []
  const owned = new Map<Block | undefined, Item[]>()
  for (const item of items) {
    const at = placeOf(item)
    while ((ahead.at(-1)?.start ?? Number.POSITIVE_INFINITY) <= at) open.push(...ahead.splice(-1))
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= at) open.pop()
    if (!owned.get(open.at(-1))?.push(item)) owned.set(open.at(-1), [item])
  }
  return owned
}

export function pythonBlocks(code: string): Block[] {
  const heads = code.matchAll(/^([ \t]*)(?:async +)?(def|if|elif|else|except|case|while)\b/gm)
  return [...heads].flatMap(({ 0: opening, 1: indent = '', 2: keyword, index }): Block[] => {
    const start = endOfExpression(code, index + opening.length, ':\n')
    if (code.charAt(start) !== ':') return []
    let end = endOfExpression(code, start, '\n')
    const deeper = new RegExp(`\\n(?:[ \\t]*\\n)*[ \\t]{${indent.length + 1}}`, 'y')
    for (deeper.lastIndex = end; deeper.test(code); deeper.lastIndex = end)
      end = endOfExpression(code, deeper.lastIndex, '\n')
    const head = code.slice(index, start)
    if (keyword !== 'def') return AS_GOOD_AS_TRUE.test(head) ? [] : [{ start, end, head, kind: 'branch' }]
    const [, name, parameters = ''] = head.match(/def\s+(\w+)\s*\((.*)\)/s) ?? []
    const isDecorated = /^\s*@(?!staticmethod|classmethod).*\n$/m.test(
      code.slice(code.lastIndexOf('\n', index - 2) + 1, index),
    )
    return [{ start, end, head, kind: isDecorated ? 'handler' : 'function', name, parameters: namesIn(parameters) }]
  })
}

const PARAMETERS = String.raw`\((?:[^()]|\([^()]*\))*\)`
const RETURN_TYPE = String.raw`(?:\s*:[^=;{}()\n]*)?`
const JAVASCRIPT_HEAD = new RegExp(
  [
    String.raw`\b(?<keyword>if|while|catch|switch)\s*(?=[({])|\b(?<otherwise>else)\b(?!\s*if\b)`,
    String.raw`\bfunction\b[\s*]*(?<declared>[\w$]*)\s*(?<listed>${PARAMETERS})${RETURN_TYPE}\s*(?=\{)`,
    String.raw`(?<![\w$])(?<arrow>${PARAMETERS}${RETURN_TYPE}|[\w$]+)\s*=>\s*`,
    String.raw`(?<![\w$.])(?!for\b|await\b|with\b)(?<method>[\w$]+)\s*(?<own>${PARAMETERS})${RETURN_TYPE} *(?=\{)`,
  ].join('|'),
  'g',
)

export function javascriptBlocks(code: string): Block[] {
  return [...code.matchAll(JAVASCRIPT_HEAD)].flatMap(({ 0: opening, index, groups = {} }): Block[] => {
    const isBranch = Boolean(groups.keyword ?? groups.otherwise)
    const after = index + opening.length
    const tested = groups.keyword && code.charAt(after) === '(' ? pastClosing(code, after) : after
    const start = tested + (code.slice(tested, tested + 200).match(/^\s*/)?.[0].length ?? 0)
    const end =
      code.charAt(start) === '{' ? pastClosing(code, start) : endOfExpression(code, start, isBranch ? ';\n' : ',;\n')
    const head = code.slice(index, start)
    if (isBranch) return AS_GOOD_AS_TRUE.test(head) ? [] : [{ start, end, head, kind: 'branch' }]
    const before = code.slice(Math.max(0, index - 100), index)
    if (!groups.method && CALLS_AT_ONCE.test(before)) return []
    const assigned = before.match(/([\w$]+)\s*[=:]\s*(async\s*)?$/)?.[1]
    const name = assigned ?? (groups.declared || groups.method)
    const parameters = namesIn((groups.listed ?? groups.own ?? groups.arrow ?? '').replace(/^\(|\)[^)]*$/g, ''))
    return [
      {
        start,
        end,
        head: name ? head : before.replace(/.*[\n;]/s, ''),
        kind: name ? 'function' : 'handler',
        name,
        parameters,
      },
    ]
  })
}

/** The items of a list or a tuple. Undefined for any other expression. */
export function itemsOf(expression: string): string[] | undefined {
  const [, inside] = expression.match(/^[[(](.*)[\])]$/s) ?? []
  const closesEarly = inside !== undefined && splitOutsideBrackets(inside, '\0').join() !== inside.trim()
  return inside === undefined || closesEarly ? undefined : splitOutsideBrackets(inside, ',')
}

/** Ends at a bracket that closes one opened before the text. */
export function splitOutsideBrackets(text: string, separator: string): string[] {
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
