import { join } from 'node:path'
import template from '../../templates/rsi-config.yml'
import { FILES_BY_AGENT } from '../catalog/agent-files.js'
import { readIfPresent } from '../fs/files.js'
import { configValue, readConfig } from '../git/config.js'
import { currentBranch, listRefs } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { git } from '../git/run.js'
import { isSandboxBranch } from '../policy/branches.js'
import { type CommittedPolicy, usablePart } from '../policy/committed.js'
import type { PolicyInForce } from '../policy/in-force.js'
import { recallPolicy, rememberPolicy } from '../policy/in-force.js'
import { type ParsedPolicy, parsePolicy } from '../policy/parse.js'
import { defaultPolicy, POLICY_PATH } from '../policy/schema.js'
import type { Step } from './file-steps.js'
import { isPresent, shown, writeStep } from './file-steps.js'

/** The default branch, also where it has an unusual name and origin does not say. */
export function chooseDefaultBranch(repository: Repository, { policy, defaultBranch }: PolicyInForce): string {
  if (defaultBranch.local || defaultBranch.upstream) return defaultBranch.name
  const remoteHead = listRefs(repository, ['refs/remotes/*/HEAD'])[0]?.target.replace(/^refs\/remotes\/[^/]+\//, '')
  const configured = configValue(repository, 'init.defaultbranch')
  const branches = listRefs(repository, ['refs/heads']).map(({ name }) => name)
  const usual = [configured, 'trunk', 'develop'].find((name) => branches.includes(`refs/heads/${name}`))
  // A clone of one branch says nothing of which is the default.
  const isPartOfMore = readConfig(repository)
    .get('remote.origin.fetch')
    ?.every((refspec) => !refspec.includes('*'))
  const current = isPartOfMore ? undefined : currentBranch(repository)
  return [remoteHead, usual, current].find((name) => name && !isSandboxBranch(policy, name)) ?? defaultBranch.name
}

function workTreeBytes({ workTree }: Repository): Buffer | undefined {
  return workTree ? readIfPresent(join(workTree, POLICY_PATH)) : undefined
}

/** The file as it stands here. A later release's keys that came with the committed policy are no fault of it. */
export function workTreePolicy(
  repository: Repository,
  { unknownKeys = [] }: CommittedPolicy,
): ParsedPolicy | undefined {
  const bytes = workTreeBytes(repository)
  const parsed = bytes && parsePolicy(bytes)
  const usable = parsed && usablePart(parsed)
  return usable?.unknownKeys?.every((key) => unknownKeys.includes(key)) ? usable : parsed
}

/** Until a policy is committed, a copy of the one in the work tree holds. */
export function planFirstPolicy(
  repository: Repository,
  inForce: PolicyInForce,
  defaultBranch: string,
  hooksOnly: boolean,
): Step[] {
  if (inForce.committed) return []
  const defaults = Buffer.from(newPolicyText(defaultBranch))
  const remembered = recallPolicy(repository)
  const bytes = workTreeBytes(repository) ?? defaults
  const parsed = parsePolicy(bytes)
  const blob = git(repository, ['hash-object', '--stdin', '--path', POLICY_PATH], { input: bytes })
  // `npm install` runs --hooks-only on anyone's behalf, so it must not put an edited policy into force.
  const takesCopy = 'data' in parsed && remembered?.blob !== blob && !(hooksOnly && remembered)
  const description = 'keep a copy of the policy, in force until one is committed'
  const copy: Step[] = takesCopy
    ? [{ description, apply: () => rememberPolicy(repository, { blob, committed: false, data: parsed.data }) }]
    : []
  const file = repository.workTree && join(repository.workTree, POLICY_PATH)
  // An untracked copy of a committed file would stop the next pull or checkout.
  const isWanted = file && !hooksOnly && !isPresent(file) && !inForce.blobs.upstream && !inForce.blobs.local
  return [...(isWanted ? writeStep(file, defaults, `write the default policy to ${shown(file)}`) : []), ...copy]
}

const HEADING =
  '  # What steers a coding agent: instructions, rules, skills, commands, subagents, hooks, settings, MCP.'

export function asYaml(text: string): string {
  return /^(?!(true|false|null)$)(\.?[a-z]|\/|\d+-[a-z])[\w./*-]*$/i.test(text) ? text : JSON.stringify(text)
}

/** The policy that install writes: the built-in defaults, with the better values that later releases have found. */
export function newPolicyText(defaultBranch: string): string {
  const { protected_branches: branches, forbidden_targets: listed } = defaultPolicy(defaultBranch)
  const seen = new Set(listed)
  const agentFiles = Object.entries(FILES_BY_AGENT).flatMap(([title, { instructions, configuration }]) => {
    const fresh = [...instructions, ...configuration].filter((pattern) => !seen.has(pattern) && seen.add(pattern))
    return fresh.length > 0 ? [`  # ${title}`, ...fresh.map((pattern) => `  - ${asYaml(pattern)}`)] : []
  })
  return template
    .replace(/^protected_branches: .*/m, () => `protected_branches: [${branches.map(asYaml).join(', ')}]`)
    .replace(/^forbidden_targets:\n( .*\n)+/m, (list) => `${list}${[HEADING, ...agentFiles].join('\n')}\n`)
}
