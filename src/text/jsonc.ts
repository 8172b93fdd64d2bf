import { isUtf8 } from 'node:buffer'
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { decodeText, encodingOf } from './decode.js'
import { printable, truncate } from './printable.js'

/** `value` is undefined for a file that is empty or holds only comments. `problem` is `NAME:LINE: what is wrong`. */
export type ParsedJsonc = { value: unknown } | { problem: string }

const CAUSES: Record<string, string> = {
  InvalidSymbol: 'this is not JSON; names and text go in straight double quotes',
  InvalidNumberFormat: 'this is not a number',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the end of the JSON',
  UnexpectedEndOfComment: 'a comment is never closed',
  UnexpectedEndOfString: 'a closing quote is missing',
  UnexpectedEndOfNumber: 'a number is cut short',
  InvalidUnicode: '\\u needs four hex digits',
  InvalidEscapeCharacter: 'a backslash in text must be doubled',
  InvalidCharacter: 'a tab or control character in text must be escaped',
}

/** JSON as people save it: UTF-8 or UTF-16, any line ends, comments and trailing commas. `name` is for the message. */
export function parseJsonc(bytes: Buffer, name: string): ParsedJsonc {
  const text = decodeText(bytes)
  // An older code page would be misread, and an edit would then write the damage back.
  if (encodingOf(bytes) === 'utf-8' && !isUtf8(bytes)) {
    return {
      problem: printable(`${name}:${lineAt(text, text.indexOf('\ufffd'))}: this is not UTF-8; save the file as UTF-8`),
    }
  }
  const errors: ParseError[] = []
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
    return errors[0] ? { problem: printable(`${name}:${describe(errors[0], text)}`) } : { value }
  } catch (error) {
    if (error instanceof RangeError) return { problem: printable(`${name}:1: the JSON is nested too deeply`) }
    throw error
  }
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length

function describe({ error, offset, length }: ParseError, text: string): string {
  const found = text.slice(offset, offset + length)
  const cause = CAUSES[printParseErrorCode(error)] ?? 'this is not JSON'
  return `${lineAt(text, offset)}: ${cause} (${found ? `at ${truncate(found, 30)}` : 'at the end of the file'})`
}

/**
 * A file that `parseJsonc` accepts, with one value set, or removed if it is undefined. The index -1 appends to a list.
 * Comments elsewhere, indentation, line ends, the encoding and a byte order mark all stay.
 */
export function editJsonc(bytes: Buffer, path: JSONPath, value: unknown): Buffer {
  const text = decodeText(bytes)
  const eol = text.match(/\r\n?|\n/)?.[0] ?? '\n'
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  '
  const formattingOptions = { eol, insertSpaces: !indent.startsWith('\t'), tabSize: indent.length }
  const isBlank = parse(text, [], { allowEmptyContent: true }) === undefined
  const before = isBlank ? `${text.trim() ? text.trimEnd() + eol : ''}{}${eol}` : text
  return encodeLike(bytes, applyEdits(before, modify(before, path, value, { formattingOptions })))
}

function encodeLike(original: Buffer, text: string): Buffer {
  const marked = /^(efbbbf|fffe|feff)/.test(original.toString('hex', 0, 3)) ? `\ufeff${text}` : text
  const encoding = encodingOf(original)
  if (encoding === 'utf-8') return Buffer.from(marked)
  const littleEndian = Buffer.from(marked, 'utf16le')
  return encoding === 'utf-16le' ? littleEndian : littleEndian.swap16()
}
