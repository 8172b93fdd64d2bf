import { attempt } from '../errors.js'
import type { Repository } from '../git/repository.js'
import type { Judgement, Loss } from '../guard/verdict.js'
import { policyFor } from '../policy/shortcut.js'
import { holdsCommits, holdsPaths } from '../snapshots/coverage.js'
import type { SavedStep } from './snapshot-before.js'

/** Whether the policy lets this stop pass, because a snapshot that `save` takes now holds all that it would lose. */
export async function isRecoverable(
  { verdict, bypass, losses }: Judgement,
  project: Repository,
  save: () => Promise<SavedStep[]>,
): Promise<boolean> {
  if (verdict !== 'needs-confirm' || bypass || losses.some(({ kind }) => kind === 'elsewhere')) return false
  if (!(await policyFor(project)).guard.allow_recoverable) return false
  const steps = await save()
  // Git does not know a commit that this very command would make.
  return attempt(() => losses.every((loss) => isHeld(loss, steps))) ?? false
}

function isHeld(loss: Loss, steps: readonly SavedStep[]): boolean {
  if (loss.kind === 'commits')
    return steps.some((step) => step.snapshot.workTree === loss.repository && holdsCommits(step, loss.ids))
  if (loss.kind === 'elsewhere') return false
  const holdsAll = (paths: string[]): boolean => steps.some(({ snapshot }) => holdsPaths(snapshot, paths))
  return holdsAll(loss.paths) || (steps.length > 1 && loss.paths.every((path) => holdsAll([path])))
}
