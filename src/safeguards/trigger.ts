import { attempt } from '../errors.js'
import { printErr } from '../text/streams.js'
import type { SafeguardContext } from './context.js'
import { formatEvent, safeDetail, safeName } from './event.js'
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
