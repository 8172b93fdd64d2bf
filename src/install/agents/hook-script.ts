import { basename, dirname, join } from 'node:path'
import template from '../../../templates/agent-hook.sh'
import { AGENT_NAMES, AGENTS, HOOK_SCRIPT } from '../../catalog/catalog.js'
import type { HookEvent } from '../../catalog/protocol.js'
import type { Repository } from '../../git/repository.js'
import type { Step } from '../file-steps.js'
import { isPresent, removeIfEmpty, removeStep, shown, textOf, together, writeStep } from '../file-steps.js'

export const ATTRIBUTES_FILE = `${dirname(HOOK_SCRIPT)}/.gitattributes`
/** With core.autocrlf, a checkout would otherwise give the script line ends that sh cannot read. */
const ATTRIBUTES = `${basename(HOOK_SCRIPT)} text eol=lf\n`

/** The cases for agents whose warning differs from the template's own. */
function warningCases(): string {
  const cases = new Map<string, string[]>()
  for (const agent of AGENT_NAMES) {
    const formAt = (event: HookEvent): string => JSON.stringify(AGENTS[agent].wiring.warning('%s', event))
    const [before, start] = [formAt('before-tool'), formAt('session-start')]
    const forms: Record<string, string> =
      before === start ? { '*': before } : { 'before-tool': before, 'session-start': start }
    for (const [event, form] of Object.entries(forms))
      if (!template.includes(form)) cases.set(form, [...(cases.get(form) ?? []), `${agent}:${event}`])
  }
  return [...cases].map(([form, patterns]) => `  ${patterns.join(' | ')}) printf '${form}\\n' "$warning" ;;\n`).join('')
}

const hookScript = (): string => template.replace('  # @warnings\n', warningCases)

export const hookScriptIsWhole = ({ cwd }: Repository): boolean => textOf(join(cwd, HOOK_SCRIPT)) === hookScript()

export function planHookScript({ cwd }: Repository): Step[] {
  const [script, attributes] = [join(cwd, HOOK_SCRIPT), join(cwd, ATTRIBUTES_FILE)]
  return [
    ...writeStep(script, hookScript(), `write ${shown(script)}, which the agents' hooks run (commit it)`),
    ...(isPresent(attributes) ? [] : writeStep(attributes, ATTRIBUTES, `write ${shown(attributes)} (commit it)`)),
  ]
}

export function planHookScriptRemoval({ cwd }: Repository): Step[] {
  const [script, attributes] = [join(cwd, HOOK_SCRIPT), join(cwd, ATTRIBUTES_FILE)]
  if (!isPresent(script)) return []
  return together(`remove ${shown(script)}`, [
    ...removeStep(script),
    ...(textOf(attributes) === ATTRIBUTES ? removeStep(attributes) : []),
    { description: 'remove its folder', apply: () => removeIfEmpty(dirname(script)) },
  ])
}
