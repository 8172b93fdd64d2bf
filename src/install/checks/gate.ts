import { resolve } from 'node:path'
import { writeToolsUnderReview } from '../../critic/write-tool-names.js'
import { messageOf } from '../../errors.js'
import { readIfPresent } from '../../fs/files.js'
import { stateObstacles } from '../../gate/check.js'
import { enableCommand } from '../../gate/closed.js'
import { declaredFeatures, type Feature, flagIsSet, LAYERS_NEEDED, type Layer } from '../../gate/feature.js'
import { scriptGateFault } from '../../gate/script-gate.js'
import { HOOK_NAMES, hooksThatAreOff } from '../../git/hook-scripts.js'
import type { Repository } from '../../git/repository.js'
import { splitLines, tryGit } from '../../git/run.js'
import { modelSetup } from '../../model/setup.js'
import type { Policy } from '../../policy/schema.js'
import { flagOf } from '../../policy/variables.js'
import { hasRuntime, programCommand } from '../../state/installation.js'
import { decodeText } from '../../text/decode.js'
import { listSome, plural } from '../../text/words.js'
import { type Check, ok } from '../check.js'

type Outcome = Omit<Check, 'name'>
type Examine = (repository: Repository, policy: Policy, feature: Feature) => Outcome

export interface LayerReport extends Check {
  layer: Layer
  needed: boolean
}

/** Committed files that set variables for everyone who works in the repository. */
const SHARED_SETTINGS = ['.env', '.envrc', '.claude/settings.json', '.gemini/.env', 'mise.toml', '.mise.toml']

const flagLayer: Examine = (repository, _policy, { name }) => {
  const flag = flagOf(name)
  const setting = `^([^#]*[^#[:alnum:]_])?${flag}["' ]*[=:]["' ]*enabled`
  const files = splitLines(tryGit(repository, ['grep', '-lE', setting, '--', ...SHARED_SETTINGS]))
  if (files.length === 0) return { status: 'ok', detail: `${flag} is ${flagIsSet(name) ? 'enabled' : 'off'} here` }
  const detail = `${listSome(files)} sets ${flag}=enabled for everyone, so the feature is not off by default`
  return { status: 'fault', detail, fix: `take ${flag} out of ${listSome(files)}` }
}

function scriptProblem(
  repository: Repository,
  script: string,
  feature: string,
): { detail: string; fix: string } | undefined {
  try {
    const bytes = readIfPresent(resolve(repository.cwd, script))
    if (!bytes) throw new Error('there is no such file')
    const fault = scriptGateFault(script, decodeText(bytes), feature)
    const fix = `begin ${script} as templates/gates/${fault?.template} in the safety-hooks package begins`
    return fault && { detail: `${script}:${fault.line} ${fault.problem}`, fix }
  } catch (error) {
    return { detail: `${script} cannot be read: ${messageOf(error)}`, fix: `correct features.${feature}.scripts` }
  }
}

const scriptLayer: Examine = (repository, _policy, { name, scripts }) => {
  if (scripts.length === 0) {
    const fix = `list the feature's scripts under features.${name}.scripts in the policy`
    return { status: 'warning', detail: 'no script is listed, so none is known to gate first', fix }
  }
  const problems = scripts.flatMap((script) => scriptProblem(repository, script, name) ?? [])
  if (problems.length === 0)
    return { status: 'ok', detail: `${plural(scripts.length, 'script checks', 'scripts check')} the gate first` }
  const all = (field: 'detail' | 'fix'): string => problems.map((problem) => problem[field]).join('; ')
  return { status: 'fault', detail: all('detail'), fix: all('fix') }
}

const hookLayer: Examine = (repository) => {
  const missing = hasRuntime(repository) ? hooksThatAreOff(repository) : HOOK_NAMES
  if (missing.length === 0) return { status: 'ok', detail: 'installed' }
  return { status: 'fault', detail: `not installed: ${missing.join(', ')}`, fix: `${programCommand()} install` }
}

const criticLayer: Examine = (_repository, policy, { kind }) => {
  if (kind === 'wiki-edits' && writeToolsUnderReview(policy).length === 0) {
    const fix = 'list the tools that edit the wiki under mcp_server.write_tools in the policy'
    return { status: 'warning', detail: 'no write tool is reviewed, so an edit meets the Critic only by promote', fix }
  }
  const setup = modelSetup(policy)
  if (!setup.ready) {
    return {
      status: 'warning',
      detail: 'no model, so what the local checks pass waits for a person',
      fix: setup.missing,
    }
  }
  const passes = kind === 'code-self-modification' ? `, ${policy.critic.self_modification_passes} passes` : ''
  return { status: 'ok', detail: `local checks, then ${policy.model.name} through ${setup.backend}${passes}` }
}

const LAYERS: readonly { layer: Layer; name: string; examine: Examine }[] = [
  { layer: 1, name: 'flag', examine: flagLayer },
  { layer: 2, name: 'script gate', examine: scriptLayer },
  { layer: 3, name: 'git hooks', examine: hookLayer },
  { layer: 4, name: 'Critic', examine: criticLayer },
]

export function examineLayers(repository: Repository, policy: Policy, feature: Feature): LayerReport[] {
  return LAYERS.map(({ layer, name, examine }) => {
    return { layer, name, needed: LAYERS_NEEDED[feature.kind].includes(layer), ...examine(repository, policy, feature) }
  })
}

function featureChecks(repository: Repository, policy: Policy, feature: Feature): Check[] {
  const name = `feature ${feature.name}`
  const needed = examineLayers(repository, policy, feature).filter((report) => report.needed)
  const lacking = needed.filter(({ status }) => status !== 'ok')
  if (lacking.length === 0) {
    const layers = needed.length > 0 ? `has layers ${needed.map(({ layer }) => layer).join(', ')}` : 'needs no layer'
    return [ok(name, `${feature.kind}: ${layers}`)]
  }
  return lacking.map(({ layer, name: layerName, status, detail, fix }) => {
    return { name, status, detail: `lacks layer ${layer} (${layerName}): ${detail}`, fix }
  })
}

export async function gateChecks(repository: Repository, policy: Policy): Promise<Check[]> {
  const closed = stateObstacles(repository).map(({ cause, why, resettable }): Check => {
    const status = cause === 'state_unreadable' ? 'fault' : 'warning'
    return { name: 'gate', status, detail: why, ...(resettable && { fix: enableCommand(repository) }) }
  })
  return [...closed, ...declaredFeatures(policy).flatMap((feature) => featureChecks(repository, policy, feature))]
}
