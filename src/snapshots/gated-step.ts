import type { Repository } from '../git/repository.js'
import { policyFor } from '../policy/shortcut.js'
import { hasRuntime } from '../state/installation.js'
import { printErr } from '../text/streams.js'
import { beginStep } from './begin.js'
import { finishStep } from './finish.js'
import { noticeOf } from './notice.js'
import { openSnapshots } from './store.js'
import { pruneInBackground, unlessFailing } from './upkeep.js'

const TIME_MS = 30_000

/** Saves the work tree, runs a gated command as one step, and then says on stderr what it destroyed. */
export async function asGatedStep<Result>(
  repository: Repository,
  command: string,
  run: () => Promise<Result>,
): Promise<Result> {
  const { workTree } = repository
  const policy = workTree && hasRuntime(repository) ? await policyFor(repository) : undefined
  if (!workTree || !policy?.snapshots.enabled) return run()
  const early = openSnapshots(repository, policy, TIME_MS)
  const begun = await unlessFailing(early, { workTree }, () => beginStep(early, { kind: 'gate', workTree, command }))
  const result = await run()
  if (!begun) return result
  const late = openSnapshots(repository, policy, TIME_MS)
  const end = await unlessFailing(late, { workTree }, () => finishStep(late, begun.step))
  const notice = end && noticeOf(late, begun.step, end)
  if (notice) printErr(notice)
  await pruneInBackground(late)
  return result
}
