import { existsSync, readFileSync, statSync } from 'node:fs'
import { runsUs } from '../../agents/settings-files.js'
import type { SettingsWiring } from '../../catalog/agent.js'
import type { AgentName } from '../../catalog/catalog.js'
import { AGENTS } from '../../catalog/catalog.js'
import { fieldsOf, isRecord } from '../../catalog/fields.js'
import { hasCode, UserError } from '../../errors.js'
import { readSmallFile } from '../../fs/files.js'
import { checksum } from '../../text/checksum.js'
import { decodeText } from '../../text/decode.js'
import { editJsonc, parseJsonc } from '../../text/jsonc.js'
import { removeFromJsonc } from '../../text/jsonc-remove.js'
import { entriesFor } from './wiring.js'

const SIZE_LIMIT = 1024 * 1024

type Settings = Record<string, unknown>
type Place = (string | number)[]

export function refusal(problem: string): UserError {
  return new UserError(`${problem}. The file was left as it is; fix it and run this again.`)
}

export function readSettingsFile(file: string, agent: AgentName): Buffer | undefined {
  const name = AGENTS[agent].wiring.file
  try {
    const bytes = readSmallFile(file, name, SIZE_LIMIT)
    if (typeof bytes === 'string') throw refusal(bytes)
    return bytes
  } catch (error) {
    throw hasCode(error, 'ENOTDIR') ? refusal(`${name} lies under a file that should be a folder`) : error
  }
}

function parseSettings(bytes: Buffer, { file }: SettingsWiring): Settings {
  const parsed = parseJsonc(bytes, file)
  if ('problem' in parsed) throw refusal(parsed.problem)
  const settings = parsed.value === undefined ? {} : parsed.value
  if (!isRecord(settings)) throw refusal(`${file} must hold a JSON object, such as {}`)
  if (settings.hooks !== undefined && !isRecord(settings.hooks)) throw refusal(`"hooks" in ${file} must be an object`)
  return settings
}

const placeOfEvents = ({ eventsAtTop }: SettingsWiring): Place => (eventsAtTop ? [] : ['hooks'])

function eventsIn(bytes: Buffer, wiring: SettingsWiring): Settings {
  const settings = parseSettings(bytes, wiring)
  return wiring.eventsAtTop ? settings : fieldsOf(settings.hooks)
}

/** Empty for anything but a file. */
export const bytesOf = (file: string): Buffer =>
  existsSync(file) && statSync(file).isFile() ? readFileSync(file) : Buffer.alloc(0)

export const mentionsUs = (bytes: Buffer): boolean => runsUs(decodeText(bytes))

const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const handlersOf = (entry: unknown): unknown[] => listAt(isRecord(entry) && entry.hooks)
const isOurs = (handler: unknown): boolean => isRecord(handler) && runsUs(String(handler.command ?? handler.bash))
const isAllOurs = (entry: unknown): boolean =>
  isOurs(entry) || (handlersOf(entry).length > 0 && handlersOf(entry).every(isOurs))

/** Where our commands are, each as the largest part of the file that holds nothing else. */
function ourPlaces(bytes: Buffer, wiring: SettingsWiring): Place[] {
  const root = placeOfEvents(wiring)
  const placesIn = (entry: unknown, place: Place): Place[] =>
    isAllOurs(entry)
      ? [place]
      : handlersOf(entry).flatMap((handler, at) => (isOurs(handler) ? [[...place, 'hooks', at]] : []))
  const events = Object.entries(eventsIn(bytes, wiring)).map(([event, entries]) => [event, listAt(entries)] as const)
  const isFilled = (entries: unknown[]): boolean => entries.length > 0 && entries.every(isAllOurs)
  if (root.length > 0 && events.length > 0 && events.every(([, entries]) => isFilled(entries))) return [root]
  return events.flatMap(([event, entries]) =>
    isFilled(entries) ? [[...root, event]] : entries.flatMap((entry, at) => placesIn(entry, [...root, event, at])),
  )
}

/** An entry as text that does not depend on the order of its keys, which agents change when they save the file. */
const canonical = (event: string, entry: unknown): string =>
  JSON.stringify([event, entry], (_, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  )

/** Someone else's command may share our group, and is left out. */
function ourEntries(bytes: Buffer, wiring: SettingsWiring): string[] {
  const ourPart = (entry: unknown): unknown =>
    isRecord(entry) && entry.hooks ? { ...entry, hooks: handlersOf(entry).filter(isOurs) } : entry
  return Object.entries(eventsIn(bytes, wiring)).flatMap(([event, entries]) =>
    listAt(entries)
      .map(ourPart)
      .filter(isAllOurs)
      .map((entry) => canonical(event, entry)),
  )
}

export const fingerprintOf = (bytes: Buffer, wiring: SettingsWiring): string =>
  checksum(ourEntries(bytes, wiring).sort().join())

/** The events whose entry is missing, altered or doubled. */
export function unwiredEvents(bytes: Buffer, agent: AgentName, wiring: SettingsWiring): string[] {
  const found = ourEntries(bytes, wiring)
  const wanted = entriesFor(agent, wiring)
  const isWhole = (name: string): boolean =>
    found
      .filter((text) => text.startsWith(`["${name}"`))
      .sort()
      .join() ===
    wanted
      .filter(({ event }) => event === name)
      .map(({ event, entry }) => canonical(event, entry))
      .sort()
      .join()
  return [...new Set(wanted.map(({ event }) => event))].filter((name) => !isWhole(name))
}

export function withoutWiring(bytes: Buffer, wiring: SettingsWiring): Buffer {
  return ourPlaces(bytes, wiring).reduceRight((rest, place) => removeFromJsonc(rest, place), bytes)
}

/** Whether nothing is left but what we put there: no key of anyone else's, and no comment. */
export function isHusk(bytes: Buffer, wiring: SettingsWiring): boolean {
  return (
    Object.keys(parseSettings(bytes, wiring)).every((key) => key in { ...wiring.required, ...wiring.initial }) &&
    !bytes.includes('/')
  )
}

/** Takes settings that hold no wiring of ours. */
export function withWiring(bytes: Buffer, agent: AgentName, wiring: SettingsWiring): Buffer {
  const settings = parseSettings(bytes, wiring)
  const events = eventsIn(bytes, wiring)
  let edited = bytes
  for (const [key, value] of Object.entries({ ...(bytes.length === 0 && wiring.initial), ...wiring.required }))
    if (settings[key] === undefined) edited = editJsonc(edited, [key], value)
  const twice = refusal(`${wiring.file} has "hooks", or one of its events, twice`)
  for (const { event, entry } of entriesFor(agent, wiring)) {
    const place = [...placeOfEvents(wiring), event]
    if (events[event] !== undefined && !Array.isArray(events[event]))
      throw refusal(`"${place.join('.')}" in ${wiring.file} must be a list`)
    try {
      edited = editJsonc(edited, [...place, -1], entry)
    } catch {
      throw twice
    }
  }
  // Of two equal keys the editor changes the first, and agents read the last.
  if (unwiredEvents(edited, agent, wiring).length > 0) throw twice
  return edited
}
