import { branchOf } from '../../../git/refs.js'
import type { GuardRuleId } from '../../../policy/guard-rules.js'
import { isKnown, UNKNOWN } from '../../shell/values.js'
import { guardPolicyRef } from './bypass.js'
import { NOWHERE } from './refs.js'
import { dropStashes } from './saving.js'
import { type GitStep, type LocalStep, moveRef } from './step.js'

const LISTS = [
  'list',
  'all',
  'remotes',
  'show-current',
  'set-upstream-to',
  'unset-upstream',
  'merged',
  'no-merged',
  'contains',
  'no-contains',
  'points-at',
  'edit-description',
]

export function branch(step: LocalStep): void {
  const { options, repository, world, call } = step
  const { refs } = repository
  const { operands } = options
  const forces = options.has('force', 'D', 'M', 'C')
  if (options.has('delete', 'D') && options.has('remotes')) {
    for (const name of operands) guardPolicyRef(step, `refs/remotes/${name}`)
    return
  }
  if (options.has(...LISTS) || operands.length === 0) return
  if (forces && !isKnown(options.has('delete', 'D') ? operands.join() : (operands[0] ?? ''))) {
    world.unknownTarget(call, 'which branches would be deleted or moved')
    return
  }
  if (options.has('delete', 'D')) {
    // Git refuses to delete the current branch, and without force an unmerged one.
    const names = operands
      .map((name) => refs.checkedOutBefore(name) ?? `refs/heads/${name}`)
      .filter((name) => name !== refs.head)
    for (const name of forces ? names : []) moveRef(step, name, undefined, 'delete-unmerged-branch')
  } else if (options.has('move', 'M', 'copy', 'C')) rename(step, forces)
  else {
    const name = `refs/heads/${operands[0]}`
    const isRefused = refs.get(name) && (!forces || name === refs.head)
    if (!isRefused) moveRef(step, name, refs.resolve(operands[1] ?? 'HEAD') ?? NOWHERE, 'strand-commits')
  }
}

function rename(step: LocalStep, forces: boolean): void {
  const { options, repository, call } = step
  const { refs } = repository
  const to = `refs/heads/${options.operands.at(-1)}`
  const from = options.operands.length > 1 ? `refs/heads/${options.operands[0]}` : refs.head
  const tip = refs.get(from)
  if (!tip || from === to || (refs.get(to) && (!forces || to === refs.head))) return
  moveRef(step, to, tip, 'strand-commits')
  if (options.has('copy', 'C')) return
  if (refs.head === from) refs.checkOut(to, call.condition)
  refs.set(from, undefined)
}

export function tag(step: LocalStep): void {
  const { options, repository } = step
  const [name, revision = 'HEAD'] = options.operands
  if (options.has('delete'))
    for (const each of options.operands) moveRef(step, `refs/tags/${each}`, undefined, 'strand-commits')
  else if (name && !options.has('list') && (options.has('force') || !repository.refs.get(`refs/tags/${name}`))) {
    moveRef(step, `refs/tags/${name}`, repository.refs.resolve(revision) ?? NOWHERE, 'strand-commits')
  }
}

export function updateRef(step: LocalStep): void {
  const { options, repository, world, call } = step
  const { refs, work } = repository
  const given = options.has('stdin')
    ? call
        .stdin()
        .split('\n')
        .filter((line) => /^(update|delete|create) /.test(line) || !isKnown(line))
        .map((line) => line.split(' '))
    : [[options.has('d') ? 'delete' : 'update', ...options.operands]]
  for (const [action, typed = UNKNOWN, revision = ''] of given) {
    const name = typed === 'HEAD' ? refs.head : typed
    if (!isKnown(name)) world.unknownTarget(call, 'which refs would be moved or deleted')
    else if (name === 'refs/stash') dropStashes(step, action === 'delete' ? work.stashes().splice(0) : [])
    else if (!guardPolicyRef(step, name))
      moveRef(step, name, action === 'delete' ? undefined : (refs.resolve(revision) ?? NOWHERE), 'strand-commits')
  }
}

/** `git refs` is `update-ref` by another name. */
export function refsCommand(step: LocalStep): void {
  const [action, ...operands] = step.options.operands
  const asUpdateRef = (...args: string[]): unknown =>
    step.follow({ kind: 'run', argv: ['git', ...step.git.globals, 'update-ref', ...args] })
  if (action === 'update' || action === 'create') asUpdateRef(...operands)
  if (action === 'rename') asUpdateRef(...operands.toReversed())
  if (action === 'delete' || action === 'rename') asUpdateRef('-d', operands[0] ?? '')
}

/** A fetch can force a local branch, or fill a remote-tracking ref from anywhere. */
export function fetch(step: LocalStep): void {
  const { options, repository } = step
  const [remote = '', ...refspecs] = options.operands
  if (options.has('dry-run')) return
  noteFetched(step, remote, refspecs)
  for (const refspec of [...refspecs, ...options.values('refmap')]) {
    const [source = '', destination] = refspec.replace(/^\+/, '').split(':')
    const short = source.replace(/^refs\/heads\//, '')
    const tracking = `refs/remotes/${remote}/${short}`
    if (!destination || `refs/${destination.replace(/^refs\//, '')}` === tracking) continue
    const name = /^(refs|remotes)\//.test(destination)
      ? `refs/${destination.replace(/^refs\//, '')}`
      : `refs/heads/${destination}`
    if (guardPolicyRef(step, name) || !(options.has('force') || refspec.startsWith('+'))) continue
    moveRef(step, name, repository.refs.resolve(remote === '.' ? source : tracking) ?? NOWHERE, 'strand-commits')
  }
}

function noteFetched({ git, repository }: LocalStep, remote: string, refspecs: readonly string[]): void {
  const { refs, fetched } = repository
  const sources = refspecs.map((refspec) => refspec.replace(/^\+?(refs\/heads\/)?|:.*/g, ''))
  // A pull takes in what it fetches for the branch's own upstream.
  const upstream = git.subcommand === 'pull' ? refs.upstreamOf(refs.head) : undefined
  if (upstream?.endsWith(`/${branchOf(refs.head)}`) && sources.length === 0) return
  fetched.push(...(sources.length > 0 ? sources : ['*']).map((source) => `refs/remotes/${remote || '*'}/${source}`))
}

function loseHistory({ world, call, repository, cwd }: GitStep, rule: GuardRuleId, loss: string): void {
  const stakes = { [`${rule}:${repository?.root ?? cwd}`]: repository?.weight() ?? 1 }
  world.stop(call, { rule, loss, stakes })
}

export function expireReflogs(step: GitStep): void {
  const { git, options } = step
  const expires =
    git.subcommand === 'reflog'
      ? /^(expire|delete|drop)$/.test(options.operands[0] ?? '') &&
        !options.has('dry-run') &&
        options.value('expire') !== 'never'
      : Object.entries(git.config).some(([key, value]) => /^gc\.reflogexpire/.test(key) && value !== 'never')
  const loss =
    'This would erase reflog entries, the only way back to commits that a reset, rebase or amend left behind.'
  if (expires) loseHistory(step, 'expire-reflog', loss)
}

export function rewriteHistory(step: GitStep): void {
  const loss = 'This would rewrite every commit of the branches that it reaches, and strand the present ones.'
  if (!step.options.has('inert')) loseHistory(step, 'rewrite-history', loss)
}
