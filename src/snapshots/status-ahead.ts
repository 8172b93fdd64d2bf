import { readFileSync } from 'node:fs'
import { attempt } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import { type GitResult, GitTimeoutError } from '../git/run.js'

const DESCRIPTOR = 4
/** Longer than any start, and shorter than a wait for a model. */
const FRESH_SECONDS = 2
const [SUCCEEDED, TIMED_OUT] = ['\0exit 0\n', 'exit 124\n']

/**
 * What templates/agent-filter/status-ahead.sh has printed for this hook call, if it is for this work tree and went
 * without a warning. That hides git's time behind Node's start, and Node need not start a process. It is given once.
 */
export function takeStatusAhead(workTree: string): GitResult | undefined {
  // A process that we start inherits the variable, but has another parent.
  const [, launcher, folder = ''] = process.env.SAFETY_HOOKS_STATUS_AHEAD?.match(/^(\d+):(.*)$/s) ?? []
  if (Number(launcher) !== process.ppid || realPathOf(folder) !== workTree) return undefined
  delete process.env.SAFETY_HOOKS_STATUS_AHEAD
  if (process.uptime() > FRESH_SECONDS) return undefined
  // If that fails, git is asked in the usual way.
  const output = attempt(() => readFileSync(DESCRIPTOR, 'latin1')) ?? ''
  if (output === TIMED_OUT) throw new GitTimeoutError('git status ran out of time')
  if (!output.startsWith('# branch.oid ') || !output.endsWith(SUCCEEDED)) return undefined
  return { status: 0, stdout: Buffer.from(output.slice(0, 1 - SUCCEEDED.length), 'latin1'), stderr: '' }
}
