import { bypassStop } from '../../bypass.js'
import { shown } from '../../shell/values.js'
import { wildcardMatcher } from '../../shell/wildcards.js'
import type { GitStep, LocalStep } from './step.js'

/** The remote-tracking refs that the policy is read from, or could be. */
function policyRefs({ repository, world }: GitStep): string[] {
  const fallbacks = ['main', 'master', ...world.policy.protected_branches.filter((name) => !name.includes('*'))]
  const named = repository?.refs.fullName('origin/HEAD')?.replace('refs/remotes/origin/', '')
  const branches = named ? [named] : fallbacks
  const upstreams = branches.flatMap((name) => repository?.refs.upstreamOf(`refs/heads/${name}`) ?? [])
  return [...['HEAD', ...branches].map((name) => `refs/remotes/origin/${name}`), ...upstreams]
}

/** Stops a step that moves, by hand, the ref that the policy is read from. The name may be a refspec's pattern. */
export function guardPolicyRef(step: GitStep, name: string): boolean {
  const isPolicyRef = name.startsWith('refs/remotes/') && policyRefs(step).some(wildcardMatcher(name))
  if (isPolicyRef)
    step.world.stop(step.call, bypassStop(`This moves ${shown(name)}, which the policy is read from, by hand`, name))
  return isPolicyRef
}

export function symbolicRef(step: LocalStep): void {
  const { operands, has } = step.options
  if (operands.length > 1 || has('delete')) guardPolicyRef(step, operands[0] ?? '')
}

export function remote(step: LocalStep): void {
  const [action, name] = step.options.operands
  if (action === 'update') step.repository.fetched.push('*')
  // With --auto the remote itself says what its HEAD is.
  if (action === 'set-head' && !step.options.has('auto')) guardPolicyRef(step, `refs/remotes/${name}/HEAD`)
}

const OUR_KEYS = /^(core\.hookspath|hook\..+|include(if\..*)?\.path|alias\.safety-hooks)$/
const OUR_SECTIONS = /^(core|hook(\..+)?|include|includeif\..*|alias)$/

export function config({ options, world, call, repository }: GitStep): void {
  const [first = '', ...rest] = options.operands
  const action = /^(get|list|set|unset|edit|remove-section|rename-section)$/.test(first) ? first : undefined
  const [typed = '', value] = action ? rest : options.operands
  const key = typed.toLowerCase()
  if (options.has('reads') || action === 'get' || action === 'list') return
  if (value !== undefined) repository?.configured.set(key, value)
  const dropsSection = options.has('section') || action?.endsWith('section')
  const changesKey = value !== undefined || options.has('unset') || action === 'unset'
  const edits = options.has('edit') || action === 'edit'
  if (edits || (dropsSection ? OUR_SECTIONS.test(key) : changesKey && OUR_KEYS.test(key))) {
    const how = `Changing ${edits ? "git's configuration by hand" : shown(typed)} can switch the git hooks off`
    world.stop(call, bypassStop(how, typed || undefined))
  }
}
