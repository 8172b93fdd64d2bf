import { constants, fstatSync, openSync, readSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'
import { attempt, hasCode } from '../errors.js'
import { closing } from '../fs/files.js'
import { NAME_LIMIT } from './trigger.js'

/** Its strings are slices that keep a whole block of the file alive. Pass them through `detached` to keep them. */
export interface LoggedEvent {
  /** Milliseconds since 1970. */
  time: number
  name: string
  detail: string
}

export interface LogReader {
  onEvent(event: LoggedEvent): void
  onMalformed(lineNumber: number): void
  /** After each block, with the number of lines in it. */
  onBlock?(lines: number): void
}

export type LogState = 'read' | 'absent' | 'unreadable'

/** The rest of a longer line is skipped, so that no file can fill the memory. */
const LINE_LIMIT = 16_384
const block = Buffer.allocUnsafe(65_536)

const TIME = String.raw`(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[+-]\d\d:?\d\d)?`
const FIELDS = String.raw`${TIME}[ \t]{0,20}\|[ \t]{0,20}([\w.-]{1,${NAME_LIMIT}})[ \t]{0,20}\| ?`
const EVENT = new RegExp(FIELDS)
// A lone carriage return ends a line only where an event follows it.
const LINE_END = /\r?\n|\r(?=\d{4}-\d\d-\d\dT)/
// Byte order marks, and the zeros of UTF-16 or of a crash.
const PADDING = /^[\s\0\ufffd]+|\0/g

/** Streams a log, in constant memory. Nothing in the file is fatal: each line is an event, malformed or blank. */
export function readLog(file: string, reader: LogReader): LogState {
  let descriptor: number
  try {
    // Non-blocking, or a named pipe in the log's place would hang us.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
  } catch (error) {
    return hasCode(error, 'ENOENT') ? 'absent' : 'unreadable'
  }
  return closing(descriptor, (log) => (fstatSync(log).isFile() ? readLines(log, reader) : 'unreadable'))
}

export function detached(slice: string): string {
  return Buffer.from(slice).toString()
}

function readLines(descriptor: number, reader: LogReader): LogState {
  const decoder = new StringDecoder()
  const readBlock = (): number | undefined => attempt(() => readSync(descriptor, block))
  let unfinished = ''
  let lineNumber = 0
  for (let size = readBlock(); size !== 0; size = readBlock()) {
    if (size === undefined) return 'unreadable'
    const lines = (unfinished + decoder.write(block.subarray(0, size))).split(LINE_END)
    unfinished = (lines.pop() ?? '').replace(/^\0+/, '').slice(0, LINE_LIMIT)
    for (const line of lines) readLine(line, ++lineNumber, reader)
    reader.onBlock?.(lines.length)
  }
  readLine((unfinished + decoder.end()).trimEnd(), lineNumber + 1, reader)
  return 'read'
}

function readLine(raw: string, lineNumber: number, reader: LogReader): void {
  let line = raw
  let match = EVENT.exec(line)
  if (match?.index !== 0) {
    line = raw.replace(PADDING, '').trimEnd()
    if (line === '' && !raw.includes('\ufffd')) return
    match = EVENT.exec(line)
  }
  const time = match ? Date.parse(`${match[1]}${match[2] ?? 'Z'}`) : Number.NaN
  // What comes before an event is the stump of a torn line. The event itself still counts.
  if (match?.index !== 0 || Number.isNaN(time)) reader.onMalformed(lineNumber)
  if (match?.[3] && !Number.isNaN(time)) {
    reader.onEvent({ time, name: match[3], detail: line.slice(match.index + match[0].length) })
  }
}
