import { checksum } from '../../text/checksum.js'
import { redact } from '../../text/redact.js'
import { excerpt } from '../excerpt.js'

const TEXT_LIMIT = 200
const LINES_AT_EACH_END = 300
const LINE_LIMIT = 1_000

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR = /\x1b\[[\d;]{0,30}[A-Za-z]/g
const EXIT_LINE = /^(?:Error: )?(?:Exit code:?|Process exited with code) -?\d+$/i
const TELLING_LINE = /error\b|exception\b|\bfail|\bfatal|\bpanic|cannot|not found|denied/i

/**
 * What differs between two runs of one failure, in lower case. Other numbers stay: a 404 is not a 500.
 * They apply in this order, and one by one: joined, they take three times as long to compile.
 */
const INCIDENTAL = [
  // Quoted source, which changes with each attempt at a fix
  /^>? *\d+ *[|│].*/gm,
  // Dates
  /\b\d{4}[-/]\d\d[-/]\d\d(?:[t _]\d\d[:_-]\d\d[:_-]\d\d(?:[.,_]\d+)?(?:z| ?[+-]\d\d:?\d\d)?)?/g,
  /\b\d\d?\/\d\d?\/\d{4}\b/g,
  /\b(?:mon|tue|wed|thu|fri|sat|sun),? (?:\w{3} +\d+|\d+ \w{3})\b/g,
  // Addresses and scratch names
  /\b0x[\da-f]+|@[\da-f]{6,8}\b/g,
  /\b[\da-f]{8}-[\da-f-]{27}|\b[\da-f]{12,}\b/g,
  /\b\d+\.\d+\.\d+\.\d+(?::\d+)?|\[[\da-f]*:[\da-f]*:[\da-f:]*\](?::\d+)?/g,
  /==\d+==|\/tmp\/[\w.-]+(?=\/)/g,
  // Times and durations
  /(?<![\w:])\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[ap]m\b)?|\b1\d{9}(?:\.\d+)?\b/g,
  /\b(?:\d+[hm] ?)*\d+(?:\.\d+)? ?(?:[nµum]?s|sec|millisecond|second|min|minute)s?\b/g,
  // Numbers that are named as ids or places, and the count of the tests that did not fail
  /\b(?:pid|port|process|thread|goroutine|attempt|duration_ms|lines?|ln|col|column|position|offset)[ =:]+\d[\d.]*/g,
  /\b\d+ (?:passed|passing|total)(?: \(\d+\))?/g,
  // Line and column numbers
  /(?<!status|code|errno)(?<=[\w)\]>]):\d+(?::\d+)?\b/g,
  /\(\d+, ?\d+\)|(?<=\.\w{1,4})\(\d+\)|\[\d+,\d+\]/g,
]

/** A long report is cut between lines, where a longer number in it cannot move the cut. */
function linesOf(error: string): string[] {
  const lines = error.split(/[\r\n]+/)
  lines.splice(LINES_AT_EACH_END, Math.max(0, lines.length - 2 * LINES_AT_EACH_END))
  return lines.flatMap((line) => line.slice(0, LINE_LIMIT).replace(COLOUR, '').trim() || [])
}

/** Equal for two reports of the same error. Undefined for a silent exit code 1, which is how grep and test say no. */
export function errorSignature(error: string): string | undefined {
  const lines = linesOf(error)
  // Behind a pipe, the same failure comes with no exit code.
  const text = (lines.length > 1 ? lines.filter((line) => !EXIT_LINE.test(line)) : lines).join('\n')
  if (text === '' || (EXIT_LINE.test(text) && text.endsWith(' 1'))) return undefined
  const essence = INCIDENTAL.reduce((rest, pattern) => rest.replace(pattern, ''), text.toLowerCase())
  // Padding and the marks under quoted source shift with the width of a number.
  return checksum(essence.replace(/[\s^~]+/g, ''))
}

/** The line that says most about an error, redacted. */
export function errorSummary(error: string): string {
  const all = redact(linesOf(error).join('\n')).split('\n')
  const lines = all.filter((line) => !EXIT_LINE.test(line))
  const named = lines.find((line) => /(?:error|exception)\b[^:]{0,20}:/i.test(line))
  return excerpt(named ?? lines.find((line) => TELLING_LINE.test(line)) ?? lines[0] ?? all[0] ?? '', TEXT_LIMIT)
}
