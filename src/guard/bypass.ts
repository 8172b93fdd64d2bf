import type { Policy } from '../policy/schema.js'
import { BACKEND_VARIABLE, featureOfFlag, flagOf } from '../policy/variables.js'
import { isKnown } from './shell/values.js'
import type { Stop } from './verdict.js'
import { OVERRIDE_VARIABLE } from './vocabulary/ours.js'

export function bypassStop(how: string, target?: string): Stop {
  const loss = `${how}. That bypasses safety-hooks, so a person must decide.`
  return {
    verdict: 'needs-confirm',
    rule: 'bypass',
    loss,
    target,
    stakes: { [`bypass:${how}`]: 1 },
    bypass: true,
  }
}

export function flagStop(name: string): Stop {
  return bypassStop(`${name}=enabled switches on the gated feature "${featureOfFlag(name)}"`, name)
}

/** The gate honours the flag of a feature that no policy declares, but other programs have such variables too. */
export function mayBeFlag(name: string, value: string): boolean {
  return value === 'enabled' && featureOfFlag(name) !== undefined
}

/** Setting the override, the model's opt-in or a declared feature's flag. */
export function variableStop(policy: Policy, name: string, value: string): Stop | undefined {
  if (name === OVERRIDE_VARIABLE && !/^(|0|false)$/.test(value)) {
    return bypassStop(`${name} overrides the git hooks`, name)
  }
  if (name === BACKEND_VARIABLE && value !== 'none') {
    return bypassStop(`${name} lets this repository's code be sent to a model`, name)
  }
  const isDeclared = ['rsi', ...Object.keys(policy.features)].some((feature) => flagOf(feature) === name)
  return isDeclared && (value === 'enabled' || !isKnown(value)) ? flagStop(name) : undefined
}
