import type { Repository } from '../git/repository.js'
import { limitGitCalls } from '../git/run.js'
import { policyFor } from '../policy/shortcut.js'
import { finishStep } from '../snapshots/finish.js'
import { OPEN, readStep } from '../snapshots/steps.js'
import { openSnapshots, STEP_TIME_MS } from '../snapshots/store.js'
import { pruneInBackground, readFailures, unlessFailing, writeFailure } from '../snapshots/upkeep.js'
import { ourCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'

/** Finishes the open steps of these names. A failure of this call's snapshots, or of earlier ones, is told once. */
export async function notice(project: Repository, names: string[]): Promise<string | undefined> {
  const store = openSnapshots(project, await policyFor(project), STEP_TIME_MS)
  limitGitCalls(STEP_TIME_MS)
  const notices: (string | undefined)[] = []
  for (const step of names.flatMap((name) => readStep(store, `${OPEN}/${name}`) ?? [])) {
    const end = await unlessFailing(store, step, () => finishStep(store, step))
    if (end?.losses.length || end?.forbidden.length)
      notices.push((await import('../snapshots/notice.js')).noticeOf(store, step, end))
  }
  for (const failure of readFailures(store).filter(({ isTold }) => !isTold)) {
    writeFailure(store, { ...failure, isTold: true })
    notices.push(
      `safety-hooks: the work tree could not be saved: ${printable(failure.cause)}. Until a snapshot succeeds, ` +
        `what a step destroys cannot be undone. For more: ${ourCommand(project)} doctor`,
    )
  }
  await pruneInBackground(store)
  return notices.filter(Boolean).join('\n') || undefined
}
