import { countLines } from '../text/lines.js'
import { readBlobs } from './objects.js'
import type { GitPlace } from './run.js'

// As far as git looks for a NUL.
const BYTES_SNIFFED = 8_000

/** The lines of each blob that is text, going by its content alone. */
export function countBlobLines(place: GitPlace, ids: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const [id, content] of readBlobs(place, ids))
    if (!content.subarray(0, BYTES_SNIFFED).includes(0)) counts.set(id, countLines(content))
  return counts
}
