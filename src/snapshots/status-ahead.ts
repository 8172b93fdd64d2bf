import { constants, openSync } from 'node:fs'
import { attempt } from '../errors.js'
import { readPart, realPathOf } from '../fs/files.js'
import { type GitResult, GitTimeoutError } from '../git/run.js'

// templates/agent-filter/status-ahead.sh prints `git status` for this hook call while Node starts. That hides git's
// time, and Node need not start a process. It counts only for that work tree, and only if it went without a warning.

const DESCRIPTOR = 4
/** Longer than any start, and shorter than a wait for a model. */
const FRESH_SECONDS = 2
const [SUCCEEDED, TIMED_OUT] = ['\0exit 0\n', 'exit 124\n']

let folder: string | undefined
let output = ''

/** A process that we start has no such descriptor, so it must not inherit the variable. */
export function acceptStatusAhead(): void {
  folder = process.env.SAFETY_HOOKS_STATUS_AHEAD
  delete process.env.SAFETY_HOOKS_STATUS_AHEAD
}

/** For the first snapshot, which waits for it. */
export function takeStatusAhead(workTree: string): GitResult | undefined {
  if (!isFor(workTree)) return undefined
  folder = undefined
  const stdout = readFrom(() => DESCRIPTOR)
  if (output === TIMED_OUT) throw new GitTimeoutError('git status ran out of time')
  return stdout && { status: 0, stdout, stderr: '' }
}

/** For the guard, whose time is shorter than git may take. */
export function finishedStatusAhead(workTree: string): Buffer | undefined {
  const withoutWaiting = (): number => openSync(`/proc/self/fd/${DESCRIPTOR}`, constants.O_NONBLOCK)
  return isFor(workTree) ? readFrom(withoutWaiting) : undefined
}

function isFor(workTree: string): boolean {
  return folder !== undefined && realPathOf(folder) === workTree && process.uptime() <= FRESH_SECONDS
}

/** Where this gives nothing, git is asked in the usual way. */
function readFrom(open: () => number): Buffer | undefined {
  attempt(() => {
    const descriptor = open()
    const next = (): Buffer => readPart(descriptor, 65_536)
    for (let part = next(); part.length > 0; part = next()) output += part.toString('latin1')
  })
  if (!output.startsWith('# branch.oid ') || !output.endsWith(SUCCEEDED)) return undefined
  return Buffer.from(output.slice(0, 1 - SUCCEEDED.length), 'latin1')
}
