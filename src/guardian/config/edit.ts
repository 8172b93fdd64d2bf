import { statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { UserError } from '../../errors.js'
import { realPathOf, writeAtomically } from '../../fs/files.js'
import { type Repository, requireWorkTree } from '../../git/repository.js'
import { openStore } from '../../state/store.js'
import { editJsonc, parseJsonc } from '../../text/jsonc.js'
import { memoryName, withMemoryLock } from '../memory.js'
import { configFileOf, readConfigFile } from './load.js'
import type { GuardianSetting } from './parse.js'
import { describeUnknownKey, findKey, isGroup, parseConfig, settingsOf } from './parse.js'
import { CONFIG_PATH, CONFIG_SIZE_LIMIT, defaultConfig } from './schema.js'

export function requireKey(typed: string): string {
  const key = findKey(typed)
  if (!key) throw new UserError(`There is an ${describeUnknownKey(typed)}`)
  return key
}

/** Sets a key, or with no text returns it to its default. Writes only a file that is valid afterwards. */
export function changeSetting(repository: Repository, key: string, typed: string | undefined): void {
  requireWorkTree(repository)
  const fallback = settingsOf(defaultConfig()).get(key)
  const value = typed === undefined ? undefined : readValue(typed, fallback)
  withMemoryLock(openStore(repository), memoryName('config'), () => {
    const before = readConfigFile(repository)
    if (typeof before === 'string') throw refusal(before)
    const after = edited(before, key, value)
    const { config, problems } = parseConfig(after)
    if (problems[0]) throw refusal(problems[0])
    if (!isDeepStrictEqual(settingsOf(config).get(key), value ?? fallback)) {
      throw refusal(`${CONFIG_PATH} sets ${key}, or its group, twice. Remove one.`)
    }
    if (after.length > CONFIG_SIZE_LIMIT) throw refusal(`${CONFIG_PATH} may hold ${CONFIG_SIZE_LIMIT} bytes at most`)
    const file = realPathOf(configFileOf(repository))
    if (!after.equals(before)) writeAtomically(file, after, statSync(file, { throwIfNoEntry: false })?.mode)
  })
}

const refusal = (problem: string): UserError => new UserError(`Nothing was changed. ${problem}`)

function edited(bytes: Buffer, key: string, value: unknown): Buffer {
  const parsed = parseJsonc(bytes, CONFIG_PATH)
  // Left as it is, a file of the wrong form is refused by the caller with its cause.
  if ('problem' in parsed) return bytes
  const { value: root = {} } = parsed
  if (!isGroup(root)) return bytes
  const [group = '', name] = key.split('.')
  if (name === undefined) return value === undefined && !(group in root) ? bytes : editJsonc(bytes, [group], value)
  if (isGroup(root[group])) return editJsonc(bytes, [group, name], value)
  return value === undefined ? bytes : editJsonc(bytes, [group], { [name]: value })
}

/** What was typed, as the type that the setting has. Text that fits none is left for validation to name. */
function readValue(typed: string, fallback: GuardianSetting | undefined): unknown {
  if (typeof fallback === 'string') return typed
  if (Array.isArray(fallback) && !typed.trimStart().startsWith('[')) {
    return typed.split(',').flatMap((item) => item.trim() || [])
  }
  if (/^\d+%$/.test(typed)) return Number.parseInt(typed, 10) / 100
  if (/^\.\d+$/.test(typed)) return Number(typed)
  const parsed = parseJsonc(Buffer.from(typed), 'the value')
  if ('value' in parsed) return parsed.value ?? typed
  if (Array.isArray(fallback)) throw refusal(`${parsed.problem}. Write a list as: one,two`)
  return typed
}
