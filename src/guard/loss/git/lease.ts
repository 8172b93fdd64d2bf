import { revisionRange, splitLines } from '../../../git/run.js'
import { isKnown } from '../../shell/values.js'
import type { GitStep } from './step.js'

const REFLOG_ENTRIES = 1_000

/**
 * Whether a push with a lease would replace only commits that the local branch has held: the usual push
 * after an amend or a rebase. The lease makes git refuse if anyone has pushed since we last fetched.
 */
export function replacesOnlyOwnCommits(step: GitStep, remote: string, source: string, destination: string): boolean {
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
