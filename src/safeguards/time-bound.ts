import { UserError } from '../errors.js'
import { printable, truncate } from '../text/printable.js'

const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE
const UNITS: Record<string, number> = { s: 1_000, m: MINUTE, h: 60 * MINUTE, d: DAY, w: 7 * DAY }
const AGE = /^(\d{1,6}) ?(s|m|h|d|w|(?:sec|second|min|minute|hour|day|week)s?)(?: ago)?$/
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i

/** Reads `--since` or `--until`. As in the log, a time with no zone is UTC. A date stands for its whole day. */
export function parseTimeBound(text: string, bound: 'since' | 'until', now = Date.now()): number {
  const [, count, unit = ''] = text.trim().match(AGE) ?? []
  const unitLength = UNITS[unit.charAt(0)]
  if (unitLength) return now - Number(count) * unitLength

  const [, day = '', clock, zone = 'Z'] = text.trim().match(DATE_AND_TIME) ?? []
  const time = Date.parse(`${day}T${clock ?? '00:00'}${zone.toUpperCase()}`)
  // Date.parse takes 30 February for a day in March.
  if (day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) {
    return bound === 'until' && !clock ? time + DAY - 1 : time
  }
  throw new UserError(
    `--${bound} "${truncate(printable(text), 60)}" is not a time. ` +
      'Give an age such as 30m, 2h or 7d, a date such as 2026-03-31, or a time such as 2026-03-31T14:00Z.',
  )
}
