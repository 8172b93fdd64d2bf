import { attempt } from '../errors.js'
import { printable, truncate } from '../text/printable.js'
import { redact } from '../text/redact.js'
import { printErr } from '../text/streams.js'
import type { SafeguardContext } from './context.js'
import type { SensorName } from './names.js'
import { appendToRun, orWarn } from './run.js'

/** Goes between a refusal and the log's lines, which follow it on stderr. */
export const LOG_HEADING = '\nAdded to the safeguards log:'

/** Records that a sensor fired, on stderr and in the run's log. Never throws, and never writes to stdout. */
export function safeguardTriggered(name: SensorName, detail: string, context?: SafeguardContext): void {
  recordFiring(name, detail, context)
}

/** As `safeguardTriggered`, for a name that no compiler has seen. */
export function recordFiring(name: unknown, detail: unknown, context?: SafeguardContext): void {
  orWarn('that event is not in the log', () => {
    const line = formatEvent(new Date().toISOString(), safeName(asText(name)), safeDetail(asText(detail)))
    printErr(line)
    if (context) appendToRun(context, line)
  })
}

// JavaScript callers can pass anything, and the firing still counts.
const asText = (value: unknown): string => attempt(() => String(value ?? '')) ?? '[not text]'

export const NAME_LIMIT = 100
const DETAIL_LIMIT = 500
// Enough that a secret which starts inside the limit is still recognised whole.
const REDACTED_LENGTH = 5_000

/** One line of a log. */
export function formatEvent(time: string, name: string, detail: string): string {
  return `${time} | ${name} | ${detail}`
}

/** Any text as a name that reads back as one field. */
export function safeName(name: string): string {
  return (
    safeDetail(name)
      .slice(0, NAME_LIMIT)
      .replace(/[^\w.-]/g, '_') || '_'
  )
}

/** Any text as one short line with no control characters and no secrets. */
export function safeDetail(detail: string): string {
  return truncate(printable(redact(headOf(detail))), DETAIL_LIMIT)
}

// Cut between words where possible: half of a secret is no longer recognised, and redaction may pull it into view.
function headOf(text: string): string {
  if (text.length <= REDACTED_LENGTH) return text
  const gap = text.lastIndexOf(' ', REDACTED_LENGTH)
  return `${text.slice(0, gap > DETAIL_LIMIT ? gap : REDACTED_LENGTH)} …`
}
