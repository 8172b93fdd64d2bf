import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { attempt } from '../errors.js'
import { readSmallFile } from '../fs/files.js'
import { parseJson } from '../state/store.js'
import type { Run } from './campaigns.js'
import type { InconclusiveReason } from './census-report.js'
import type { LogState } from './read-log.js'
import { BINDING_NAME, COMPLETED_NAME, EVENTS_LOST_NAME } from './run.js'

const MARKER_SIZE_LIMIT = 65_536
const bindingSchema = v.object({ boundAt: v.string(), revision: v.nullable(v.string()) })

export const WHY_INCONCLUSIVE: Record<InconclusiveReason, string> = {
  absent: 'its log is absent',
  unreadable: 'it cannot be read',
  unbound: 'its log was never bound',
  'events-lost': 'its log has lost events',
}

export function bindingOf(run: Run): v.InferOutput<typeof bindingSchema> | undefined {
  return parseJson(readMarker(run, BINDING_NAME) ?? '', bindingSchema)
}

/** When the run reached its end, if it has. */
export function completionOf(run: Run): Date | undefined {
  const time = new Date(readMarker(run, COMPLETED_NAME)?.trim() ?? Number.NaN)
  return Number.isNaN(time.getTime()) ? undefined : time
}

/** Why the silence of this run's log would prove nothing. */
export function doubtAbout(run: Run, log: LogState): InconclusiveReason | undefined {
  if (log !== 'read') return log
  if (existsSync(join(run.folder, EVENTS_LOST_NAME))) return 'events-lost'
  return bindingOf(run) ? undefined : 'unbound'
}

function readMarker(run: Run, name: string): string | undefined {
  const marker = attempt(() => readSmallFile(join(run.folder, name), name, MARKER_SIZE_LIMIT))
  return Buffer.isBuffer(marker) ? marker.toString() : undefined
}
