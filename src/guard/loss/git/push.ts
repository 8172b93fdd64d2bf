import { branchOf } from '../../../git/refs.js'
import { isProtectedBranch, matchesAny } from '../../../policy/branches.js'
import { isProductionRemote } from '../../../policy/production.js'
import type { Policy } from '../../../policy/schema.js'
import { shellQuote } from '../../../text/shell-quote.js'
import { listSome, plural } from '../../../text/words.js'
import { isKnown, shown, UNKNOWN } from '../../shell/values.js'
import { wildcardMatcher } from '../../shell/wildcards.js'
import type { Stakes } from '../../verdict.js'
import { guardPolicyRef } from './bypass.js'
import type { GitStep } from './step.js'

interface Update {
  /** Empty for a deletion. */
  source: string
  /** A branch's short name, or any other ref's full one. */
  destination: string
  forced: boolean
}

const shortened = (name: string): string => name.replace(/^(refs\/)?heads\//, '')

function settingOf({ git, repository }: GitStep, key: string): string | undefined {
  return git.config[key.toLowerCase()] ?? repository?.setting(key)
}

function remoteOf(step: GitStep, [branch]: readonly string[]): string {
  const keys = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`]
  return (
    step.options.operands[0] ??
    step.options.value('repo') ??
    keys.map((key) => settingOf(step, key)).find(Boolean) ??
    'origin'
  )
}

function refspecsOf(step: GitStep, remote: string, current: readonly string[], mirrors: boolean): readonly string[] {
  const { options, repository, git } = step
  const typed = options.operands.slice(1).filter((word) => word !== 'tag')
  if (typed.length > 0) return options.has('delete') ? typed.map((name) => `:${name}`) : typed
  const mode = settingOf(step, 'push.default')
  if (mirrors || options.has('branches') || mode === 'matching') return ['refs/heads/*']
  if (options.has('tags')) return ['refs/tags/*']
  const key = `remote.${remote}.push`
  const configured = git.config[key] === undefined ? (repository?.settings(key) ?? []) : [git.config[key]]
  if (configured.length > 0) return configured
  const follows = mode === 'upstream' || mode === 'tracking'
  return current.map((branch) => `${branch}:${(follows && settingOf(step, `branch.${branch}.merge`)) || branch}`)
}

function updatesOf(step: GitStep, refspec: string, current: readonly string[], forcesAll: boolean): Update[] {
  const forced = forcesAll || refspec.startsWith('+')
  const plain = refspec.replace(/^\+/, '').replace(/^:$/, 'refs/heads/*')
  const [source = '', destination = source] = plain.split(':').map(shortened)
  if (destination === 'HEAD' || destination === '@')
    return current.map((branch) => ({ source: branch, destination: branch, forced }))
  if (!source.includes('*') || source.startsWith('refs/tags/')) return [{ source, destination, forced }]
  const local = step.repository?.refs.names().flatMap((name) => branchOf(name) ?? []) ?? [UNKNOWN]
  const [before = '', after = ''] = source.split('*')
  const renamed = (branch: string): string =>
    destination.replace('*', () => branch.slice(before.length, branch.length - after.length))
  return local
    .filter((branch) => source === 'refs/*' || wildcardMatcher(source)(branch))
    .map((branch) => ({ source: branch, destination: source === 'refs/*' ? branch : renamed(branch), forced }))
}

export function push(step: GitStep): void {
  const { options, repository, call } = step
  if (options.has('dry-run')) return
  const current = repository?.refs.possibleBranches() ?? [UNKNOWN]
  const remote = remoteOf(step, current)
  const mirrors = options.has('mirror') || settingOf(step, `remote.${remote}.mirror`) === 'true'
  const forcesAll = mirrors || options.has('force', 'force-with-lease')
  const refspecs = refspecsOf(step, remote, current.length > 0 ? current : [UNKNOWN], mirrors)
  const updates = refspecs.flatMap((refspec) => updatesOf(step, refspec, current, forcesAll))
  const deleted = updates.filter(({ source }) => source === '')
  const forced = updates.filter((update) => update.forced && update.source !== '')
  if (forced.length > 0 || (forcesAll && deleted.length === 0)) stopForcePush(step, remote, forced)
  if (deleted.length > 0 || options.has('prune')) stopDeletion(step, remote, deleted)
  for (const { source, destination } of updates) {
    if (remote === '.') guardPolicyRef(step, destination)
    // What is pushed has a copy there from then on.
    else if (repository)
      repository.refs.set(
        `refs/remotes/${remote}/${destination}`,
        source ? repository.refs.resolve(source) : undefined,
        call.condition,
      )
  }
}

/** The commits on the remote, as last fetched, that these updates would drop. */
function overwritten({ repository }: GitStep, remote: string, updates: readonly Update[]): string[] {
  return updates.slice(0, 10).flatMap(({ source, destination }) => {
    const there = repository?.refs.get(`refs/remotes/${remote}/${destination}`)?.ids[0]
    const kept = source ? (repository?.refs.resolve(source)?.ids ?? []).map((id) => `^${id}`) : ['--not', '--branches']
    return there
      ? (repository?.tryAsk(['rev-list', '--max-count=1000', there, ...kept, '--']) ?? '').split('\n').filter(Boolean)
      : []
  })
}

function stakesOf(rule: string, remote: string, updates: readonly Update[], commits: readonly string[]): Stakes {
  const keys = [
    ...updates.map(({ destination }) => `${rule}:${remote}:${destination}`),
    ...commits.map((id) => `commit:${id}`),
  ]
  return Object.fromEntries(keys.map((key) => [key, 1]))
}

function stopForcePush(step: GitStep, remote: string, updates: readonly Update[]): void {
  const { world, call, repository } = step
  const commits = overwritten(step, remote, updates)
  const names = updates.map(({ destination }) => destination)
  const amount =
    commits.length > 0
      ? `would drop ${plural(commits.length, 'commit')} there`
      : 'can overwrite commits that others have pushed'
  const decide = (policy: Policy): void => {
    const guarded = names.find((name) => isProtectedBranch(policy, name))
    const isProduction =
      repository && isKnown(remote)
        ? isProductionRemote(repository.place, policy, remote)
        : matchesAny(remote, policy.production_remotes)
    const branches = guarded ? `the protected branch ${guarded}` : listSome(names) || 'a branch'
    const otherRule = isProduction ? 'force-push-production' : names.every(isKnown) ? 'force-push' : 'unknown-target'
    const topic = (guarded ?? names.find((name) => /^[\w./-]+$/.test(name)) ?? 'work').replace(/^refs\//, '')
    world.stop(call, {
      verdict: guarded || isProduction ? 'block' : 'needs-confirm',
      rule: guarded ? 'force-push-protected' : otherRule,
      loss: `Force-pushing to ${branches} on ${isProduction ? 'the production remote ' : ''}${remote} ${amount}.`,
      safer: `${world.gitIn(repository)} push ${isProduction || !/^[\w.-]+$/.test(remote) ? 'origin' : remote} ${shellQuote(`HEAD:refs/heads/rewritten-${topic}`)}`,
      target: shown(`${remote}/${guarded ?? names[0] ?? ''}`),
      stakes: stakesOf('force-push', remote, updates, commits),
    })
  }
  world.withPolicyOf(repository, decide)
}

function stopDeletion(step: GitStep, remote: string, updates: readonly Update[]): void {
  const commits = overwritten(step, remote, updates)
  const names = listSome(updates.map(({ destination }) => destination)) || 'every branch that has no local twin'
  const amount = commits.length > 0 ? `, with ${plural(commits.length, 'commit')} that no local branch holds` : ''
  step.world.stop(step.call, {
    verdict: 'needs-confirm',
    rule: 'delete-remote-branch',
    loss: `This would delete ${names} on ${remote} for everyone${amount}.`,
    safer: `${step.world.gitIn(step.repository)} branch --remotes --no-merged`,
    target: `${remote}/${updates[0]?.destination ?? ''}`,
    stakes: stakesOf('delete', remote, updates, commits),
  })
}
