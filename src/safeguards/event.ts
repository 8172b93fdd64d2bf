import { printable, truncate } from '../text/printable.js'
import { redact } from '../text/redact.js'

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
