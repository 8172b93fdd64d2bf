import * as v from 'valibot'
import { parseJsonc } from '../../text/jsonc.js'
import { nearest } from '../../text/nearest.js'
import { printable, truncate } from '../../text/printable.js'
import type { LoadedConfig } from './load.js'
import { CONFIG_PATH, type Config, configSchema, defaultConfig } from './schema.js'

/** Reads the file however it was saved, and names the cause of each fault. */
export function parseConfig(bytes: Buffer): LoadedConfig {
  const invalid = (...problems: string[]): LoadedConfig => ({ config: defaultConfig(), problems })
  const parsed = parseJsonc(bytes, CONFIG_PATH)
  if ('problem' in parsed) return invalid(parsed.problem)
  const { value = {} } = parsed
  if (!isGroup(value)) return invalid(`${CONFIG_PATH}: the file must hold one object, such as {"enabled": true}`)
  const result = v.safeParse(configSchema, withoutNotes(value), { abortPipeEarly: true })
  if (result.success) return { config: result.output, problems: [] }
  return invalid(...result.issues.map((issue) => printable(`${CONFIG_PATH}: ${describe(issue)}`)))
}

/** Drops `$schema` and the keys that people use as comments in strict JSON. */
function withoutNotes(group: Record<string, unknown>, depth = 0): object {
  const settings = Object.entries(group).filter(([key]) => !/^(?:[$_]|\/\/)/.test(key))
  return Object.fromEntries(
    settings.map(([key, value]) => [key, depth === 0 && isGroup(value) ? withoutNotes(value, 1) : value]),
  )
}

function describe(issue: v.BaseIssue<unknown>): string {
  const key = truncate(v.getDotPath(issue) ?? '', 100)
  if (issue.path?.at(-1)?.origin === 'key') return describeUnknownKey(key)
  return `${key} ${issue.message} (found ${truncate(issue.received, 60)})`
}

export type GuardianSetting = boolean | number | string | readonly string[]

/** Every setting under its dotted key, such as `sensitivity.lines_threshold`. */
export function settingsOf(config: Config): Map<string, GuardianSetting> {
  const flatten = (group: object, prefix: string): [string, GuardianSetting][] =>
    Object.entries(group).flatMap(([name, value]) =>
      isGroup(value) ? flatten(value, `${prefix}${name}.`) : [[`${prefix}${name}`, value] as [string, GuardianSetting]],
    )
  return new Map(flatten(config, ''))
}

/** The dotted key that a whole key, or just its last part, stands for. */
export function findKey(typed: string): string | undefined {
  const keys = [...settingsOf(defaultConfig()).keys()]
  return keys.find((key) => key === typed) ?? keys.find((key) => key.endsWith(`.${typed}`))
}

export function describeUnknownKey(typed: string): string {
  const keys = [...settingsOf(defaultConfig()).keys()]
  const members = keys.filter((key) => key.startsWith(`${typed}.`))
  if (members.length > 0) return `unknown key "${typed}": that is a group. Its keys are ${members.join(', ')}`
  const names = keys.flatMap((key) => key.split('.'))
  const name = nearest(typed.split('.').at(-1) ?? '', names)
  return `unknown key "${typed}". Did you mean "${findKey(name) ?? name}"?`
}

export const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
