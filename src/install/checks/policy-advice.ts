import { isDeepStrictEqual } from 'node:util'
import type { Repository } from '../../git/repository.js'
import { parsePolicy, type ReadPolicy } from '../../policy/parse.js'
import { defaultPolicy, POLICY_PATH } from '../../policy/schema.js'
import { groupAt } from '../../policy/unknown-keys.js'
import { listSome } from '../../text/words.js'
import { type Check, warning } from '../check.js'
import { asYaml, newPolicyText } from '../first-policy.js'
import { openAgentFiles } from '../open-agent-files.js'

// A committed policy keeps its meaning, so what a new one would have is only ever suggested.

const FILES_NAMED = 20

const valueAt = (data: unknown, path: string[]): unknown => groupAt(data, path)?.[path.at(-1) ?? '']

export function openFilesCheck(repository: Repository, { policy, data }: ReadPolicy): Check[] {
  const { paths, patterns } = openAgentFiles(repository, policy)
  if (paths.length === 0) return []
  const items = (list: string[]): string => list.map((pattern) => `\n  - ${asYaml(pattern)}`).join('')
  // A list replaces its default.
  const lines = valueAt(data, ['forbidden_targets'])
    ? `add to forbidden_targets in ${POLICY_PATH}, or put ! before one that may stay open:${items(patterns)}`
    : `add to ${POLICY_PATH}:\nforbidden_targets:${items([...policy.forbidden_targets, ...patterns])}`
  const detail = `these steer an agent, and the policy leaves them open: ${listSome(paths, FILES_NAMED)}`
  return [warning('agent files', detail, lines)]
}

/** The settings in which a new policy departs from the built-in defaults, and on which this one is silent. */
export function newerSettingsCheck({ data }: ReadPolicy): Check[] {
  const fresh = parsePolicy(Buffer.from(newPolicyText('main')))
  const builtIn = defaultPolicy()
  const missing = settingsIn('data' in fresh ? fresh.data : {}).filter(
    ([path, value]) => valueAt(data, path) === undefined && !isDeepStrictEqual(valueAt(builtIn, path), value),
  )
  if (missing.length === 0) return []
  const lines = missing.map(([path, value]) => path.reduceRight((rest, key) => `{ ${key}: ${rest} }`, `${value}`))
  const detail = `a new policy also sets ${missing.map(([path]) => path.join('.')).join(', ')}`
  const fix = `if you want them, merge into ${POLICY_PATH}:\n${lines.map((line) => line.slice(2, -2)).join('\n')}`
  return [warning('newer settings', detail, fix)]
}

/** Every single value, with the keys that lead to it. Lists are left out. */
function settingsIn(data: unknown, path: string[] = []): [path: string[], value: unknown][] {
  if (Array.isArray(data) || data === null) return []
  if (typeof data !== 'object') return [[path, data]]
  return Object.entries(data).flatMap(([key, value]) => settingsIn(value, [...path, key]))
}
