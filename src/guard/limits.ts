import { runInThisContext } from 'node:vm'
import { GitTimeoutError } from '../git/run.js'

export const COMMAND_BYTES_LIMIT = 1024 * 1024
/** Substitutions, blocks, functions and wrappers inside one another. */
export const DEPTH_LIMIT = 64
/** Leaves room to start and to answer within two seconds. */
export const DEFAULT_DEADLINE_MS = 1_400

class OutOfTime extends Error {
  override name = 'OutOfTime'
}

const WORK = 'safety-hooks.timed-work'

export class Deadline {
  private readonly end: number
  readonly complaint: string

  constructor(milliseconds: number) {
    this.end = Date.now() + milliseconds
    this.complaint = `Inspection ran out of time after ${Math.round(milliseconds)} ms, so what is at stake is not known.`
  }

  /** Throws when nothing is left. */
  remaining(): number {
    const left = Math.ceil(this.end - Date.now())
    if (left <= 0) throw new OutOfTime()
    return left
  }

  /** Only `vm` can interrupt synchronous work, such as a parser or a pattern that meets its worst case. */
  enforce<Result>(work: () => Result): Result {
    Reflect.set(globalThis, Symbol.for(WORK), work)
    try {
      return runInThisContext(`globalThis[Symbol.for('${WORK}')]()`, { timeout: this.remaining() })
    } finally {
      Reflect.deleteProperty(globalThis, Symbol.for(WORK))
    }
  }
}

export function ranOutOfTime(error: unknown): boolean {
  const interrupted = (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
  return interrupted || error instanceof OutOfTime || error instanceof GitTimeoutError
}
