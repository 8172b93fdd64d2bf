import { isUtf8 } from 'node:buffer'
import { join } from 'node:path'
import { hasCode, messageOf } from '../../errors.js'
import { readSmallFile } from '../../fs/files.js'
import type { Repository } from '../../git/repository.js'
import { parseJson } from '../../state/store.js'
import { CONFIG_PATH, CONFIG_SIZE_LIMIT, type Config, configSchema, defaultConfig } from './schema.js'

/** With any problem, `config` is the defaults. */
export interface LoadedConfig {
  config: Config
  problems: string[]
}

export function configFileOf(repository: Repository): string {
  return join(repository.cwd, CONFIG_PATH)
}

/** The file's bytes, which are none if it is missing, or why it cannot be read. */
export function readConfigFile(repository: Repository): Buffer | string {
  try {
    return readSmallFile(configFileOf(repository), CONFIG_PATH, CONFIG_SIZE_LIMIT) ?? Buffer.alloc(0)
  } catch (error) {
    return hasCode(error, 'ENOTDIR') ? Buffer.alloc(0) : `${CONFIG_PATH} cannot be read: ${messageOf(error)}`
  }
}

export async function loadConfig(repository: Repository): Promise<LoadedConfig> {
  const bytes = readConfigFile(repository)
  if (typeof bytes === 'string') return { config: defaultConfig(), problems: [bytes] }
  // Every hook comes through here, and plain valid JSON needs neither the lenient parser nor the explanations.
  const config = bytes.length === 0 ? defaultConfig() : isUtf8(bytes) && parseJson(bytes.toString(), configSchema)
  return config ? { config, problems: [] } : (await import('./parse.js')).parseConfig(bytes)
}

export function describeProblems(problems: readonly string[]): string {
  return `Guardian's configuration is invalid, so the defaults apply. ${problems.slice(0, 3).join('; ')}`
}
