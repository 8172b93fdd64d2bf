import { discard, revisionAndPaths, unstage } from './discarding.js'
import { NOWHERE, type Tip } from './refs.js'
import { changedLines } from './status.js'
import { type LocalStep, moveRef } from './step.js'

export function reset(step: LocalStep): void {
  const { options, repository } = step
  const { refs, work } = repository
  const { revision = 'HEAD', paths } = revisionAndPaths(step)
  const moves = options.has('hard', 'keep', 'merge')
  if (!moves && (paths.length > 0 || options.has('patch'))) {
    unstage(step, paths)
    return
  }
  // The commonest reset moves no ref and writes only tracked files, so git need not be asked for the refs.
  if (options.has('hard') && revision === 'HEAD' && work.changes().every(([, change]) => !change.untracked)) {
    discard(step, { staged: true })
    return
  }
  const target = refs.resolve(revision)
  const remoteBranch = (refs.fullName(revision) ?? `refs/remotes/${revision}`).match(/^refs\/remotes\/[^/]+\/(.+)/)?.[1]
  if (options.has('hard')) discard(step, { staged: true, source: target, upstreamOf: remoteBranch })
  const isOnlyStaged = (path: string): boolean => Boolean(work.changeOf(path)?.staged && !work.changeOf(path)?.unstaged)
  if (options.has('merge')) discard(step, { staged: true, reaches: isOnlyStaged })
  if (moves) {
    moveRef(step, refs.head, target ?? NOWHERE, 'strand-commits')
    return
  }
  if (target) uncommit(step, target)
  if (!options.has('soft')) unstage(step, [])
}

/** A soft or mixed reset loses nothing, but what the commits held is uncommitted work from then on. */
function uncommit({ repository }: LocalStep, target: Tip): void {
  const { refs, work } = repository
  const before = refs.get(refs.head)
  refs.set(refs.head, target)
  if (!before || refs.stranded(before).length === 0) return
  work.later(() => {
    const real = changedLines(repository, ['diff-tree', '-r', target.ids[0] ?? 'HEAD', before.ids[0] ?? 'HEAD']).keys()
    const drafted = before.drafts
      .filter((draft) => !target.drafts.includes(draft))
      .flatMap((draft) => repository.drafts.get(draft) ?? [])
    for (const path of [...real, ...drafted]) work.set(path, { ...work.changeOf(path), staged: true })
  })
}
