import { listSome, plural } from '../../../text/words.js'
import { holds } from '../../shell/host.js'
import { isKnown } from '../../shell/values.js'
import { isStashApplied } from './landed.js'
import { NOWHERE } from './refs.js'
import type { RepositoryModel } from './repository-model.js'
import { changedLines, type StatusEntry } from './status.js'
import { type LocalStep, pathspecMatcher } from './step.js'
import type { Stash, Work } from './work.js'

const STASHES_COMPARED = 10

/** A stash that an earlier step would make. */
const isDraft = (id: string): boolean => id.startsWith('new-')

/** A step saves only what we can see that it names, and nothing where a person picks. */
function savedBy(step: LocalStep, pathspecs: readonly string[]): [string, StatusEntry][] {
  const matches = pathspecMatcher(step, pathspecs)
  const isCertain =
    pathspecs.every(isKnown) && !step.options.has('patch', 'interactive', 'dry-run', 'pathspec-from-file')
  return isCertain ? step.repository.work.changes().filter(([path]) => matches(path)) : []
}

export function add(step: LocalStep): void {
  const { options, repository, call } = step
  if (options.has('intent-to-add') || (options.operands.length === 0 && !options.has('all', 'update'))) return
  repository.work.later(() => {
    for (const [path, { untracked, fresh }] of savedBy(step, options.operands)) {
      if (!(untracked && options.has('update'))) repository.work.set(path, { staged: true, fresh }, call.condition)
    }
  })
}

export function commit(step: LocalStep): void {
  const { options, repository, call } = step
  const { work, refs, drafts } = repository
  if (options.has('dry-run')) return
  const draft = `new-${drafts.size}`
  const files: string[] = []
  drafts.set(draft, files)
  const { ids, drafts: earlier } = refs.get(refs.head) ?? NOWHERE
  refs.set(refs.head, { ids, drafts: [...earlier, draft] })
  const { squashed } = repository
  if (squashed && holds(squashed.condition) && options.operands.length === 0)
    refs.set(refs.head, { ids: [...ids, ...squashed.ids], drafts: [...earlier, draft] }, call.condition)
  const takesFiles = options.has('all') || options.operands.length > 0
  work.later(() => {
    for (const [path, change] of savedBy(step, options.operands)) {
      if (change.untracked || !(takesFiles || change.staged)) continue
      files.push(path)
      work.set(
        path,
        !takesFiles && change.unstaged ? { unstaged: true, fresh: change.fresh } : undefined,
        call.condition,
      )
    }
  })
}

export function merge({ options, repository, call }: LocalStep): void {
  const { refs } = repository
  if (options.has('squash')) {
    const ids = options.operands.flatMap((revision) => refs.resolve(revision)?.ids ?? [])
    repository.squashed = { ids, condition: call.condition }
  }
  if (options.has('squash', 'no-commit')) return
  const tips = [refs.get(refs.head), ...options.operands.map((revision) => refs.resolve(revision))].flatMap(
    (tip) => tip ?? [],
  )
  refs.set(
    refs.head,
    { ids: tips.flatMap(({ ids }) => ids), drafts: [...new Set(tips.flatMap(({ drafts }) => drafts))] },
    call.condition,
  )
}

export function stash(step: LocalStep): void {
  const { options, repository } = step
  const { work } = repository
  const [action = 'push', ...operands] = options.dashesAt === 0 ? ['push', ...options.operands] : options.operands
  if (action === 'push' || action === 'save') work.later(() => pushStash(step, action === 'push' ? operands : []))
  if (action === 'pop' || action === 'apply') work.later(() => applyStash(step, operands[0], action === 'pop'))
  if (action === 'clear') dropStashes(step, work.stashes().splice(0))
  if (action !== 'drop') return
  const index = indexOf(operands[0])
  dropStashes(step, index === undefined ? work.stashes() : work.stashes().splice(index, 1))
}

function indexOf(name = '0'): number | undefined {
  const digits = name.match(/^(?:(?:refs\/)?stash@\{?)?(\d+)\}?$/)?.[1]
  return digits === undefined ? undefined : Number(digits)
}

function pushStash(step: LocalStep, pathspecs: readonly string[]): void {
  const { options, repository, call } = step
  const { work } = repository
  if (!work.canStash()) return
  const isTaken = ({ untracked, staged, unstaged }: StatusEntry): boolean =>
    options.has('staged') ? Boolean(staged && !unstaged) : !untracked || options.has('include-untracked', 'all')
  const changes = new Map(savedBy(step, pathspecs).filter(([, change]) => isTaken(change)))
  const ignored = options.has('all') && pathspecs.length === 0 ? work.ignoredEntries() : []
  for (const path of ignored) changes.set(path, { untracked: true })
  // What --keep-index leaves in place is in the stash as well.
  for (const path of changes.keys()) work.set(path, undefined, call.condition)
  if (changes.size > 0) work.stashes().unshift({ id: `new-${[...changes.keys()].join()}`, changes })
}

function applyStash({ repository, call }: LocalStep, name: string | undefined, drops: boolean): void {
  const { work } = repository
  const index = indexOf(name) ?? 0
  const entry = work.stashes()[index]
  if (!entry) return
  entry.applied = { condition: call.condition }
  entry.changes ??= changesIn(repository, entry.id)
  if (drops) restoreChanges(work, work.stashes().splice(index, 1))
}

function changesIn(repository: RepositoryModel, id: string): Map<string, StatusEntry> {
  const paths = (revisions: string[]): string[] => [
    ...changedLines(repository, ['diff-tree', '-r', '--root', '--no-commit-id', ...revisions]).keys(),
  ]
  return new Map<string, StatusEntry>([
    ...paths([`${id}^`, id]).map((path) => [path, { unstaged: true }] as const),
    ...paths([`${id}^3`]).map((path) => [path, { untracked: true }] as const),
  ])
}

/** Once an applied stash is dropped, the work tree holds the only copy. */
function restoreChanges(work: Work, entries: readonly Stash[]): void {
  for (const [path, change] of entries.flatMap(({ changes }) => [...(changes ?? [])])) {
    work.set(path, change.untracked ? change : { ...work.changeOf(path), unstaged: true, fresh: change.fresh })
  }
}

export function dropStashes({ world, call, repository }: LocalStep, entries: readonly Stash[]): void {
  const isKept = (id: string): boolean =>
    world.ownWork().commits.has(id) ||
    repository.refs.names().some((name) => name !== 'refs/stash' && repository.refs.get(name)?.ids.includes(id)) ||
    isStashApplied(world, repository, id)
  const unapplied = entries.filter(({ applied }) => !applied || !holds(applied.condition))
  const lost = unapplied.filter(({ id }, index) => isDraft(id) || index >= STASHES_COMPARED || !isKept(id))
  restoreChanges(
    repository.work,
    entries.filter((entry) => !unapplied.includes(entry)),
  )
  if (lost.length === 0) return
  const files = new Set(
    lost.slice(0, 3).flatMap(({ id, changes }) => [...(changes ?? changesIn(repository, id)).keys()]),
  )
  const names = [...files].map((path) => world.nameOf(path))
  const only = lost.length === 1 && !isDraft(lost[0]?.id ?? '') ? lost[0]?.id.slice(0, 12) : undefined
  world.stop(call, {
    verdict: 'needs-confirm',
    rule: 'drop-stash',
    loss: `This would destroy ${plural(lost.length, 'stash', 'stashes')}, with uncommitted changes to ${listSome(names)}.`,
    lost: { kind: 'commits', repository: repository.root, ids: lost.map(({ id }) => id) },
    safer: only && `${world.gitIn(repository)} branch backup-stash-${only} ${only}`,
    target: 'stash',
    stakes: Object.fromEntries(lost.map(({ id }) => [`stash:${id}`, 1])),
  })
}
