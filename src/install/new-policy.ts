import template from '../../templates/rsi-config.yml'
import { FILES_BY_AGENT } from '../catalog/agent-files.js'
import { defaultPolicy } from '../policy/schema.js'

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
