import { join, relative } from 'node:path'
import { splitLines } from '../../../git/run.js'
import { isProtectedBranch } from '../../../policy/branches.js'
import { UNKNOWN } from '../../shell/values.js'
import { statsOf } from '../disk.js'
import { commandToSave, lostWorkStop, totalLines } from '../lost-work.js'
import { isMadeByRun } from '../made-by-run.js'
import { discardSubmodules, entersSubmodules } from './inner-trees.js'
import type { Tip } from './refs.js'
import type { StatusEntry } from './status.js'
import { type LocalStep, pathspecMatcher } from './step.js'
import { filesInWorkPatch } from './work-patch.js'

const UNTRACKED_COMPARED = 200

interface Discard {
  /** None for the whole work tree. */
  pathspecs?: readonly string[]
  /** Whether the index is overwritten as well as the files. */
  staged: boolean
  /** The commit whose files would be written, also over untracked ones. */
  source?: Tip
  /** Files that the source lacks are left alone. */
  overlay?: boolean
  /** The branch whose upstream is being reset to. */
  upstreamOf?: string
  /** Narrows the pathspecs. */
  reaches?(path: string): boolean
  /** Whether a changed file holds nothing that would be missed. */
  isSpare?(path: string): boolean
}

/** The files of a commit, among these, with their object ids. */
function filesIn({ repository }: LocalStep, source: Tip | undefined, paths: readonly string[]): Map<string, string> {
  if (!source?.ids[0] || paths.length === 0) return new Map()
  const few = paths.length <= UNTRACKED_COMPARED ? paths.map((path) => relative(repository.root, path)) : []
  const listed = splitLines(
    repository.ask(['--literal-pathspecs', 'ls-tree', '-r', '-z', source.ids[0], '--', ...few]),
    '\0',
  )
  return new Map(
    listed.map((entry) => [join(repository.root, entry.slice(entry.indexOf('\t') + 1)), entry.split(/\s/)[2] ?? '']),
  )
}

/** Judges writing files over the work tree. */
export function discard(step: LocalStep, how: Discard): void {
  const { pathspecs = [], staged, source, overlay, upstreamOf, reaches, isSpare } = how
  const { world, call, repository } = step
  const { work } = repository
  const matches = pathspecMatcher(step, pathspecs)
  if (entersSubmodules(step)) discardSubmodules(step, pathspecs, true)
  const secrets = work.ignoredSecrets().map((path): [string, StatusEntry] => [path, { untracked: true }])
  const touched = [...work.changes(), ...secrets].filter(([path]) => matches(path) && (reaches?.(path) ?? true))
  const incoming = filesIn(
    step,
    source,
    touched.filter(([, change]) => overlay || change.untracked).map(([path]) => path),
  )
  const differs = (path: string): boolean =>
    repository.tryAsk(['hash-object', '--no-filters', '--', path]) !== incoming.get(path)
  const isLost = ([path, change]: [string, StatusEntry]): boolean => {
    if (change.untracked) return incoming.has(path) && differs(path)
    if (overlay && source?.drafts.length === 0 && !incoming.has(path)) return false
    return Boolean((staged && change.staged) || (change.unstaged && !work.isBackAtHead(path)))
  }
  const overwritten = touched.filter(isLost)
  const isEmpty = ([path, change]: [string, StatusEntry]): boolean =>
    statsOf(path)?.size === 0 && !(change.staged && change.unstaged) && !work.isChangedByEarlierStep(path)
  const paths = overwritten
    .filter((entry) => !isEmpty(entry))
    .map(([path]) => path)
    .filter((path) => !world.disk.hasCopyOf(path) && !isSpare?.(path) && !isMadeByRun(world, path))
  const lost = work.measure(paths, staged ? 'all' : 'unstaged')
  const safer = lost.length > 0 ? commandToSave(world, repository, lost) : undefined
  for (const [path, change] of overwritten)
    work.set(path, !staged && change.staged ? { staged: true } : undefined, call.condition)
  if (lost.length === 0) return
  world.discardedIn.add(repository)
  const stop = lostWorkStop(world, 'discard-uncommitted', lost, safer)
  world.stop(call, stop)
  if (upstreamOf === undefined) return
  world.withPolicyOf(repository, (policy) => {
    if (!isProtectedBranch(policy, upstreamOf) || totalLines(lost) <= policy.guard.reset_lines) return
    const loss = `${stop.loss} A reset to the upstream of ${upstreamOf} may discard at most ${policy.guard.reset_lines}.`
    Object.assign(stop, { rule: 'reset-to-protected-upstream', loss })
  })
}

/** `git diff | git apply -R` discards, unless the patch is also kept in a file. */
export function apply(step: LocalStep): void {
  const { options, call, world } = step
  if (!options.has('reverse') || options.has('inert') || options.operands.some((path) => !/^(-$|\/dev\/)/.test(path)))
    return
  const patch = call.stdin()
  const pathspecs = filesInWorkPatch(patch).map((path) => `:(top,literal)${path}`)
  if (pathspecs.length === 0 || [...world.disk.written.values()].some((content) => content?.() === patch)) return
  discard(step, { pathspecs, staged: options.has('index') })
}

export function pathspecsOf({ options }: LocalStep, operands: readonly string[]): readonly string[] {
  return options.has('pathspec-from-file') ? [UNKNOWN] : operands
}

/** Splits `[REVISION] [--] [PATH...]` as git does. */
export function revisionAndPaths(step: LocalStep): { revision: string | undefined; paths: readonly string[] } {
  const { options, repository, cwd } = step
  const { operands, dashesAt } = options
  const [first = ''] = operands
  const namesFile = (): boolean => /[*?]|^:/.test(first) || statsOf(join(cwd, first)) !== undefined
  const hasRevision =
    dashesAt === undefined ? operands.length > 0 && (repository.refs.resolve(first) || !namesFile()) : dashesAt > 0
  return { revision: hasRevision ? first : undefined, paths: pathspecsOf(step, operands.slice(hasRevision ? 1 : 0)) }
}

export function unstage(step: LocalStep, pathspecs: readonly string[]): void {
  const { work, refs } = step.repository
  const head = refs.get(refs.head)
  work.later(() => {
    const matches = pathspecMatcher(step, pathspecs)
    const staged = work.changes().filter(([path, change]) => change.staged && matches(path))
    const tracked = filesIn(
      step,
      head,
      staged.map(([path]) => path),
    )
    for (const [path, { fresh }] of staged)
      work.set(path, { fresh, [tracked.has(path) ? 'unstaged' : 'untracked']: true })
  })
}
