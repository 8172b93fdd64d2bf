import { messageOf, UserError } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import { policyFor } from '../policy/shortcut.js'
import { repositoryAround } from '../state/repository-around.js'
import { plural } from '../text/words.js'
import { FirstLook } from './first-look.js'
import { COMMAND_BYTES_LIMIT, DEFAULT_DEADLINE_MS, Deadline, ranOutOfTime } from './limits.js'
import { Scope } from './shell/scope.js'
import { Shell } from './shell/shell.js'
import { allowed, type Judgement, unreadable } from './verdict.js'

/** Short, with nothing to expand or match, so reading it needs no thread to watch the time. */
const PLAIN_WORDS = /^[^$`\\({*?[]{0,500}$/

export interface JudgeOptions {
  cwd: string
  /** How long inspection may take, from now. */
  deadlineMs?: number
  /** Gives a harmless command its steps too. */
  explain?: boolean
  /** The real paths of the files that this agent run made. It may remove or overwrite those. */
  created?(): ReadonlySet<string>
}

/** Read-only, and with no memory of earlier answers. */
export async function judgeCommand(command: string, options: JudgeOptions): Promise<Judgement> {
  const deadline = new Deadline(options.deadlineMs ?? DEFAULT_DEADLINE_MS)
  const size = Buffer.byteLength(command)
  if (size > COMMAND_BYTES_LIMIT) {
    return unreadable(command, `The command is too large: it has ${plural(size, 'byte')}, and the limit is 1 MB.`)
  }
  try {
    const cwd = realPathOf(options.cwd)
    const policy = await policyFor(repositoryAround(cwd))
    const look = new FirstLook(policy)
    if (!options.explain && clears(look, command, cwd, deadline))
      return { ...allowed(command), creates: [...look.creates] }
    const { inspect } = await import('./loss/inspect.js')
    return await inspect(command, { cwd, policy, deadline, created: options.created })
  } catch (error) {
    if (error instanceof UserError) throw error
    return unreadable(command, ranOutOfTime(error) ? deadline.complaint : `Inspection failed: ${messageOf(error)}.`)
  }
}

function clears(look: FirstLook, command: string, cwd: string, deadline: Deadline): boolean {
  try {
    const read = (): unknown => new Shell(look).process(command, new Scope(cwd))
    if (PLAIN_WORDS.test(command)) read()
    else deadline.enforce(read)
    return true
  } catch (error) {
    if (ranOutOfTime(error)) throw error
    // The inspector meets whatever stopped the first look too, and names it.
    return false
  }
}
