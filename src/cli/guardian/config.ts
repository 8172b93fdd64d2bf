import type { Command } from 'commander'
import { UserError } from '../../errors.js'
import { changeSetting, requireKey } from '../../guardian/config/edit.js'
import { loadConfig } from '../../guardian/config/load.js'
import type { GuardianSetting } from '../../guardian/config/parse.js'
import { settingsOf } from '../../guardian/config/parse.js'
import { CONFIG_PATH } from '../../guardian/config/schema.js'
import { learnedFactors, loadThresholds, THRESHOLD_KEYS, TRIGGERS } from '../../guardian/thresholds.js'
import { table } from '../../text/table.js'
import { printJson } from '../output.js'
import { type GuardianHere, guardianHere, type JsonOption, printLines } from './open.js'

export function registerConfig(guardian: Command): void {
  guardian
    .command('config')
    .description(`show or change ${CONFIG_PATH}`)
    .usage('[options] [show | get KEY | set KEY VALUE | unset KEY]')
    .argument('[words...]')
    .option('--json', 'print JSON')
    .action(configure)
}

async function configure(words: string[], options: JsonOption): Promise<void> {
  const guardian = await guardianHere()
  if (['', 'show'].includes(words.join(' '))) return showConfig(guardian, options)
  // As with git config, the verb can be left out.
  const hasVerb = ['get', 'set', 'unset'].includes(words[0] ?? '')
  const [verb, typedKey, value, ...extra] = hasVerb ? words : [words.length > 1 ? 'set' : 'get', ...words]
  if (typedKey === undefined || extra.length > 0 || (verb === 'set') !== (value !== undefined)) {
    throw new UserError(`Give get KEY, set KEY VALUE or unset KEY: ${guardian.command} config set lines_threshold 80`)
  }
  const key = requireKey(typedKey)
  if (verb !== 'get') changeSetting(guardian.repository, key, value)
  const setting = settingsOf((await loadConfig(guardian.repository)).config).get(key)
  if (options.json) printJson({ key, value: setting })
  else printLines([verb === 'get' ? shown(setting) : `${key} is now ${shown(setting)}`])
}

const shown = (setting: GuardianSetting | undefined): string =>
  Array.isArray(setting) ? JSON.stringify(setting) : String(setting)

/** The thresholds in force under their `sensitivity` keys, and the file types that have their own. */
function learnedValues(guardian: GuardianHere) {
  const thresholds = loadThresholds(guardian)
  const sensitivity = Object.fromEntries(TRIGGERS.map((trigger) => [THRESHOLD_KEYS[trigger], thresholds(trigger)]))
  const byFileType = new Map<string, Record<string, number>>()
  for (const { trigger, fileType } of learnedFactors.read(guardian)) {
    if (!fileType) continue
    byFileType.set(fileType, { ...byFileType.get(fileType), [THRESHOLD_KEYS[trigger]]: thresholds(trigger, fileType) })
  }
  return { sensitivity, byFileType: Object.fromEntries(byFileType) }
}

export function showConfig(guardian: GuardianHere, { json }: JsonOption): void {
  const { config, problems } = guardian
  const learned = learnedValues(guardian)
  const learnedCell = (key: string): string => {
    const name = key.replace(/^sensitivity\./, '')
    const byType = Object.entries(learned.byFileType).flatMap(([type, own]) =>
      name in own ? `${type} ${own[name]}` : [],
    )
    return `${learned.sensitivity[name] ?? ''}${byType.length > 0 ? ` (${byType.join(', ')})` : ''}`
  }
  const rows = [...settingsOf(config)].map(([key, setting]) => [key, shown(setting), learnedCell(key)])
  if (json) printJson({ configured: config, learned, problems })
  else printLines(table([['Key', 'Configured', 'Learned'], ...rows]))
}
