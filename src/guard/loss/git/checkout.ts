import { branchOf } from '../../../git/refs.js'
import { isKnown } from '../../shell/values.js'
import { onlyConflictIn } from './conflicts.js'
import { discard, pathspecsOf, revisionAndPaths, unstage } from './discarding.js'
import { NOWHERE } from './refs.js'
import { guardCommits, type LocalStep, moveRef } from './step.js'

export function restore(step: LocalStep): void {
  const { options, repository } = step
  const pathspecs = pathspecsOf(step, options.operands)
  if (pathspecs.length === 0 || options.has('patch')) return
  if (options.has('staged') && !options.has('worktree')) {
    unstage(step, pathspecs)
    return
  }
  const source = options.has('source') ? repository.refs.resolve(options.value('source') ?? '') : undefined
  discard(step, { pathspecs, staged: options.has('staged'), source, isSpare: onlyConflictIn(step) })
}

export function checkout(step: LocalStep): void {
  const { options, repository, git } = step
  if (options.has('patch')) return
  const switches = git.subcommand === 'switch' || options.has('b', 'B', 'orphan')
  const { revision, paths } = switches ? { revision: options.operands[0], paths: [] } : revisionAndPaths(step)
  // A first word that names neither a commit nor a file is a file that has been deleted.
  const isPath =
    revision !== undefined && paths.length > 0 && options.dashesAt === undefined && !repository.refs.resolve(revision)
  if (paths.length === 0) {
    switchBranch(step, revision)
    return
  }
  if (revision === undefined || (isPath && isKnown(revision))) {
    discard(step, { pathspecs: paths, staged: false, isSpare: onlyConflictIn(step) })
    return
  }
  discard(step, { pathspecs: paths, staged: true, source: repository.refs.resolve(revision), overlay: true })
}

function switchBranch(step: LocalStep, typed = 'HEAD'): void {
  const { options, repository, call } = step
  const { refs } = repository
  const revision = refs.checkedOutBefore(typed === '-' ? '@{-1}' : typed) ?? typed
  const tracked = refs.names().find((name) => name.startsWith('refs/remotes/') && name.endsWith(`/${revision}`))
  const tip = refs.resolve(revision) ?? refs.get(tracked ?? '')
  if (options.has('force', 'discard-changes')) discard(step, { staged: true, source: tip })
  const created = options.value('b') ?? options.value('B') ?? options.value('orphan')
  const existing = refs.get(`refs/heads/${revision}`) ? `refs/heads/${revision}` : refs.fullName(revision)
  const guessed = options.has('track') ? revision.replace(/^[^/]*\//, '') : undefined
  const branch =
    created ??
    guessed ??
    (options.has('detach') ? undefined : tip && (existing || !tracked) ? branchOf(existing ?? '') : revision)
  const [from, detachedAt] = [refs.head, refs.head === 'HEAD' ? refs.get('HEAD') : undefined]
  const name = branch === undefined ? 'HEAD' : `refs/heads/${branch}`
  if (options.has('B')) moveRef(step, name, tip ?? NOWHERE, 'strand-commits')
  else if (name === 'HEAD' || !refs.get(name)) refs.set(name, options.has('orphan') ? NOWHERE : tip, call.condition)
  refs.checkOut(name, call.condition)
  if (detachedAt) guardCommits(step, from, detachedAt, 'strand-commits')
}
