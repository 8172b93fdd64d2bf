import { existsSync, readFileSync, statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { LAUNCHER } from '../../agents/settings-files.js'
import type { AgentName } from '../../catalog/catalog.js'
import { AGENTS } from '../../catalog/catalog.js'
import { isRecord } from '../../catalog/fields.js'
import { hasCode, UserError } from '../../errors.js'
import { readIfPresent } from '../../fs/files.js'
import { decodeText } from '../../text/decode.js'
import { editJsonc, parseJsonc } from '../../text/jsonc.js'
import { removeFromJsonc } from '../../text/jsonc-remove.js'
import { type WiredEvent, wiringOf } from './wiring.js'

const SIZE_LIMIT = 1024 * 1024

export type Settings = Record<string, unknown> & { hooks?: Record<string, unknown> }
type Place = (string | number)[]

function refusal(problem: string): UserError {
  return new UserError(`${problem}. The file was left as it is; mend it and run this again.`)
}

export function readSettingsFile(file: string, agent: AgentName): Buffer | undefined {
  const name = AGENTS[agent].wiring.file
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (stats && !stats.isFile()) throw refusal(`${name} is not a file`)
    if (stats && stats.size > SIZE_LIMIT)
      throw refusal(`${name} has ${stats.size} bytes, and the limit is ${SIZE_LIMIT}`)
  } catch (error) {
    throw hasCode(error, 'ENOTDIR') ? refusal(`${name} lies under a file that should be a folder`) : error
  }
  return readIfPresent(file)
}

export function parseSettings(bytes: Buffer, agent: AgentName): Settings {
  const name = AGENTS[agent].wiring.file
  const parsed = parseJsonc(bytes, name)
  if ('problem' in parsed) throw refusal(parsed.problem)
  const settings = parsed.value === undefined ? {} : parsed.value
  if (!isRecord(settings)) throw refusal(`${name} must hold a JSON object, such as {}`)
  if (settings.hooks !== undefined && !isRecord(settings.hooks)) throw refusal(`"hooks" in ${name} must be an object`)
  return settings
}

/** Empty for anything but a file. */
export const bytesOf = (file: string): Buffer =>
  existsSync(file) && statSync(file).isFile() ? readFileSync(file) : Buffer.alloc(0)

export const mentionsUs = (bytes: Buffer): boolean => decodeText(bytes).includes(LAUNCHER)

const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const handlersOf = (entry: unknown): unknown[] => listAt(isRecord(entry) && entry.hooks)
const isOurs = (handler: unknown): boolean =>
  isRecord(handler) && String(handler.command ?? handler.bash).includes(`$git_dir/${LAUNCHER}"`)

/** Where our commands are, each as the largest part of the file that holds nothing else. */
export function ourPlaces(settings: Settings): Place[] {
  const isAllOurs = (entry: unknown): boolean =>
    isOurs(entry) || (handlersOf(entry).length > 0 && handlersOf(entry).every(isOurs))
  const placesIn = (entry: unknown, place: Place): Place[] =>
    isAllOurs(entry)
      ? [place]
      : handlersOf(entry).flatMap((handler, at) => (isOurs(handler) ? [[...place, 'hooks', at]] : []))
  const events = Object.entries(settings.hooks ?? {}).map(([event, entries]) => [event, listAt(entries)] as const)
  const isFilled = (entries: unknown[]): boolean => entries.length > 0 && entries.every(isAllOurs)
  if (events.length > 0 && events.every(([, entries]) => isFilled(entries))) return [['hooks']]
  return events.flatMap(([event, entries]) =>
    isFilled(entries) ? [['hooks', event]] : entries.flatMap((entry, at) => placesIn(entry, ['hooks', event, at])),
  )
}

/** The events whose entry is missing or altered. Someone else's command may share our group. */
export function unwiredEvents(settings: Settings, agent: AgentName): WiredEvent[] {
  const ourPart = (entry: unknown): unknown =>
    isRecord(entry) && entry.hooks ? { ...entry, hooks: handlersOf(entry).filter(isOurs) } : entry
  return wiringOf(agent).filter(
    ({ event, entry }) =>
      !listAt(settings.hooks?.[event]).some((found) => isDeepStrictEqual(asJson(ourPart(found)), entry)),
  )
}

// The parser's objects have no prototype, which strict equality would notice.
const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value))

export function withoutWiring(bytes: Buffer, agent: AgentName): Buffer {
  const places = ourPlaces(parseSettings(bytes, agent))
  return places.reduceRight((rest, place) => removeFromJsonc(rest, place), bytes)
}

/** Takes settings that hold no wiring of ours. */
export function withWiring(bytes: Buffer, agent: AgentName): Buffer {
  const name = AGENTS[agent].wiring.file
  const settings = parseSettings(bytes, agent)
  let edited = bytes
  for (const [key, value] of Object.entries(AGENTS[agent].wiring.required ?? {}))
    if (settings[key] === undefined) edited = editJsonc(edited, [key], value)
  const twice = refusal(`${name} has "hooks", or one of its events, twice`)
  for (const { event, entry } of wiringOf(agent)) {
    const entries = settings.hooks?.[event]
    if (entries !== undefined && !Array.isArray(entries)) throw refusal(`"hooks.${event}" in ${name} must be a list`)
    try {
      edited = editJsonc(edited, ['hooks', event, -1], entry)
    } catch {
      throw twice
    }
  }
  // Of two equal keys the editor changes the first, and agents read the last.
  if (unwiredEvents(parseSettings(edited, agent), agent).length > 0) throw twice
  return edited
}
