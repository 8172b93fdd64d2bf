import type { Rule } from './rule.js'

/**
 * The rule of every folder, in the order that a refusal names them: first what no override passes, then by name.
 * The one list to add to is the safeguards' inventory. That cannot be derived, since a name outlives its rule.
 */
export const RULES: readonly Rule[] = Object.values(
  import.meta.glob<Rule>('./*/rule.ts', { eager: true, import: 'rule' }),
).sort((one, other) => Number(one.overridable) - Number(other.overridable))
