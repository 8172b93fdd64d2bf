import { nearest } from '../../text/nearest.js'
import { type Config, defaultConfig } from './schema.js'

export type GuardianSetting = boolean | number | string | readonly string[]

export const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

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
