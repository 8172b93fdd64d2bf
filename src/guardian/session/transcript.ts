import { constants, fstatSync, openSync } from 'node:fs'
import * as v from 'valibot'
import { attempt } from '../../errors.js'
import { closing, readPart } from '../../fs/files.js'
import { parseJson } from '../../state/store.js'

/** Only the end is read: a little, and more if one long tool result fills that. */
const TAIL_SIZES = [32 * 1024, 256 * 1024, 2 * 1024 * 1024]
const LINE_LIMIT = 200
const LINE_FEED = 0x0a

const tokens = v.nullish(v.pipe(v.number(), v.minValue(0)), 0)
const lineSchema = v.object({
  type: v.string(),
  subtype: v.optional(v.string()),
  isSidechain: v.optional(v.boolean()),
  message: v.optional(
    v.object({
      usage: v.optional(
        v.object({ input_tokens: tokens, cache_creation_input_tokens: tokens, cache_read_input_tokens: tokens }),
      ),
    }),
  ),
})

/** The tokens in the context window according to a Claude Code transcript, or null when that cannot be read. */
export function contextTokens(transcript: string): number | null {
  const search = (file: number): ReturnType<typeof latestUsage> => {
    const { size } = fstatSync(file)
    for (const length of TAIL_SIZES.map((wanted) => Math.min(wanted, size))) {
      const found = latestUsage(readPart(file, length, size - length))
      if (found !== undefined || length === size) return found
    }
    return undefined
  }
  // Without O_NONBLOCK, opening a named pipe would hang the hook.
  return attempt(() => closing(openSync(transcript, constants.O_RDONLY | constants.O_NONBLOCK), search)) ?? null
}

/** Null if a compaction came after the last response; undefined if these lines do not say. */
function latestUsage(tail: Buffer): number | null | undefined {
  for (let end = tail.length, lines = 0; end > 0 && lines < LINE_LIMIT; lines++) {
    const start = tail.lastIndexOf(LINE_FEED, end - 1) + 1
    const bytes = tail.subarray(start, end)
    end = start - 1
    const mayTell = bytes.includes('"usage"') || bytes.includes('"compact_boundary"')
    const line = mayTell && parseJson(bytes.toString(), lineSchema)
    if (!line || line.isSidechain) continue
    if (line.subtype === 'compact_boundary') return null
    const used = Object.values(line.message?.usage ?? {}).reduce<number>((sum, part) => sum + Number(part), 0)
    if (line.type === 'assistant' && used > 0) return used
  }
  return undefined
}
