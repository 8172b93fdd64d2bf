import { branchOf } from '../../../git/refs.js'
import { revisionRange, splitLines } from '../../../git/run.js'
import type { Policy } from '../../../policy/schema.js'
import { destinationOf, protectionOf } from '../../../rules/force-push/destination.js'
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
  /** A lease is force that git gives up if the remote has moved. */
  force: 'none' | 'lease' | 'always'
}

interface Protection {
  rule: 'force-push-protected' | 'force-push-production'
  branch?: string
  where: string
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

function updatesOf(step: GitStep, refspec: string, current: readonly string[], forceOfAll: Update['force']): Update[] {
  const force = refspec.startsWith('+') ? 'always' : forceOfAll
  const plain = refspec.replace(/^\+/, '').replace(/^:$/, 'refs/heads/*')
  const [source = '', destination = source] = plain.split(':').map(shortened)
  if (destination === 'HEAD' || destination === '@')
    return current.map((branch) => ({ source: branch, destination: branch, force }))
  if (!source.includes('*') || source.startsWith('refs/tags/')) return [{ source, destination, force }]
  const local = step.repository?.refs.names().flatMap((name) => branchOf(name) ?? []) ?? [UNKNOWN]
  const [before = '', after = ''] = source.split('*')
  const renamed = (branch: string): string =>
    destination.replace('*', () => branch.slice(before.length, branch.length - after.length))
  return local
    .filter((branch) => source === 'refs/*' || wildcardMatcher(source)(branch))
    .map((branch) => ({ source: branch, destination: source === 'refs/*' ? branch : renamed(branch), force }))
}

export function push(step: GitStep): void {
  const { options, repository, call } = step
  if (options.has('dry-run')) return
  const current = repository?.refs.possibleBranches() ?? [UNKNOWN]
  const remote = remoteOf(step, current)
  const mirrors = options.has('mirror') || settingOf(step, `remote.${remote}.mirror`) === 'true'
  const force = mirrors || options.has('force') ? 'always' : options.has('force-with-lease') ? 'lease' : 'none'
  const refspecs = refspecsOf(step, remote, current.length > 0 ? current : [UNKNOWN], mirrors)
  const updates = refspecs.flatMap((refspec) => updatesOf(step, refspec, current, force))
  const deleted = updates.filter(({ source }) => source === '')
  const forced = updates.filter((update) => update.force !== 'none' && update.source !== '')
  if (forced.length > 0 || (force !== 'none' && deleted.length === 0)) stopForcePush(step, remote, forced)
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

/** What the force-push rule protects among these updates. The pre-push hook would refuse them, so nobody is asked. */
function protectionFor(
  { repository }: GitStep,
  policy: Policy,
  remote: string,
  updates: readonly Update[],
): Protection | undefined {
  const destination = destinationOf(isKnown(remote) ? repository?.place : undefined, policy, remote)
  const protections = updates.map(({ destination: name }) =>
    protectionOf(policy, destination, name.startsWith('refs/') ? name : `refs/heads/${name}`),
  )
  const branch = updates[protections.indexOf('a protected branch')]?.destination
  const where = `${destination.isProduction ? 'the production remote ' : ''}${remote}`
  if (branch !== undefined) return { rule: 'force-push-protected', branch, where }
  return destination.isProduction ? { rule: 'force-push-production', where } : undefined
}

function stopForcePush(step: GitStep, remote: string, updates: readonly Update[]): void {
  const { world, call, repository } = step
  const commits = overwritten(step, remote, updates)
  const names = updates.map(({ destination }) => destination)
  const amount =
    commits.length > 0
      ? `would drop ${plural(commits.length, 'commit')} there`
      : 'can overwrite commits that others have pushed'
  const isOwn =
    updates.length > 0 &&
    updates.every(
      ({ force, source, destination }) =>
        force === 'lease' && replacesOnlyOwnCommits(step, remote, source, destination),
    )
  world.withPolicyOf(repository, (policy) => {
    const protection = protectionFor(step, policy, remote, updates)
    const branches = protection?.branch ? `the protected branch ${protection.branch}` : listSome(names) || 'a branch'
    const topic = (protection?.branch ?? names.find((name) => /^[\w./-]+$/.test(name)) ?? 'work').replace(/^refs\//, '')
    const elsewhere = (protection && protection.where !== remote) || !/^[\w.-]+$/.test(remote) ? 'origin' : remote
    const source = updates.length === 1 && updates.every(({ source }) => isKnown(source)) ? updates[0]?.source : 'HEAD'
    world.stop(call, {
      verdict: protection ? 'block' : 'needs-confirm',
      rule: protection?.rule ?? (names.every(isKnown) ? 'force-push' : 'unknown-target'),
      variant: isOwn && !protection ? 'own-force-push' : undefined,
      loss: `Force-pushing to ${branches} on ${protection?.where ?? remote} ${amount}.`,
      safer: `${world.gitIn(repository)} push ${elsewhere} ${shellQuote(`${source}:refs/heads/rewritten-${topic}`)}`,
      target: shown(`${remote}/${protection?.branch ?? names[0] ?? ''}`),
      stakes: stakesOf('force-push', remote, updates, commits),
    })
  })
}

function stopDeletion(step: GitStep, remote: string, updates: readonly Update[]): void {
  const { world, call, repository } = step
  const commits = overwritten(step, remote, updates)
  const names = listSome(updates.map(({ destination }) => destination)) || 'every branch that has no local twin'
  const amount = commits.length > 0 ? `, with ${plural(commits.length, 'commit')} that no local branch holds` : ''
  world.withPolicyOf(repository, (policy) => {
    const protection = protectionFor(step, policy, remote, updates)
    const what = protection?.branch ? `the protected branch ${protection.branch}` : names
    world.stop(call, {
      verdict: protection ? 'block' : 'needs-confirm',
      rule: protection?.rule ?? 'delete-remote-branch',
      loss: `This would delete ${what} on ${protection?.where ?? remote} for everyone${amount}.`,
      target: `${remote}/${protection?.branch ?? updates[0]?.destination ?? ''}`,
      stakes: stakesOf('delete', remote, updates, commits),
    })
  })
}

const REFLOG_ENTRIES = 1_000

/**
 * Whether a push with a lease would replace only commits that the local branch has held: the usual push
 * after an amend or a rebase. The lease makes git refuse if anyone has pushed since we last fetched.
 */
function replacesOnlyOwnCommits(step: GitStep, remote: string, source: string, destination: string): boolean {
  const { repository, git, options } = step
  if (!repository || ![remote, source, destination].every(isKnown)) return false
  if (destination.startsWith('refs/')) return false
  const { refs } = repository
  const tracking = `refs/remotes/${remote}/${destination}`
  const expected = git.args
    .map((arg) => arg.match(/^--force-w[a-z-]*=(?:refs\/heads\/)?([^:]*):(.*)$/))
    .find((found) => found?.[1] === destination)?.[2]
  // A fetch earlier in the command renews the lease with commits that nobody here has seen.
  if (expected === undefined && repository.mayBeFetched(tracking) && !options.has('force-if-includes')) return false
  const there = expected === undefined ? refs.get(tracking) : refs.resolve(expected)
  // With nothing to expect, git pushes only if the branch is new.
  if (!there) return !expected
  const branch = refs.fullName(source)
  const reflog =
    branch && repository.tryAsk(['rev-list', '--walk-reflogs', `--max-count=${REFLOG_ENTRIES}`, branch, '--'])
  const held = [...(refs.resolve(source)?.ids ?? []), ...splitLines(reflog)]
  return repository.ask(['rev-list', '--max-count=1', '--stdin'], revisionRange(there.ids, held)) === ''
}
