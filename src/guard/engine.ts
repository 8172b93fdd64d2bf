import { messageOf, UserError } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { policyFor } from '../policy/shortcut.js'
import { repositoryAround } from '../state/repository-around.js'
import { FirstLook } from './first-look.js'
import { DEFAULT_DEADLINE_MS, Deadline, ranOutOfTime } from './limits.js'
import type { Host } from './shell/host.js'
import { allowed, type Judgement, type Stop, unreadable } from './verdict.js'

export interface JudgeOptions {
  cwd: string
  /** The repository that the agent works in. By default, the one around `cwd`. */
  project?: Repository
  /** How long inspection may take, from now. */
  deadlineMs?: number
  /** Gives a harmless command its steps too. */
  explain?: boolean
  /** The real paths of the files and folders that this agent run's commands created. It may remove or overwrite those. */
  created?(): ReadonlySet<string>
  /** The agent run, whose snapshots tell what else it made. */
  sessionId?: string
}

/** Where an action is judged. `cwd` is a real path. */
export interface Setting extends Pick<JudgeOptions, 'cwd' | 'project' | 'created' | 'sessionId'> {
  policy: Policy
  deadline: Deadline
}

/** A shell command or a tool call: anything that can tell its effects. */
export interface Action {
  description: string
  /** Tells the host each effect, in order. May be called twice. */
  walk(host: Host, cwd: string): void
  /** Whether the walk is sure to end soon, so that no thread need watch the time. */
  isQuick: boolean
  /** For effects that a plain first look does not know. */
  Look?: typeof FirstLook
  /** Stops that are not about any effect. */
  ownStops?(setting: Setting): Stop[] | Promise<Stop[]>
  /** Lets a tool give a stop the rule id under which it is known for that tool. */
  restate?(stop: Stop): Stop
}

/** The one way to a judgement. Read-only, and with no memory of earlier answers. */
export async function judgeAction(action: Action, options: JudgeOptions): Promise<Judgement> {
  const deadline = new Deadline(options.deadlineMs ?? DEFAULT_DEADLINE_MS)
  try {
    const cwd = realPathOf(options.cwd)
    const project = options.project ?? repositoryAround(cwd)
    const setting = { ...options, cwd, project, policy: await policyFor(project), deadline }
    const stops = (await action.ownStops?.(setting)) ?? []
    const look = new (action.Look ?? FirstLook)(setting)
    if (stops.length === 0 && !options.explain && (await clears(look, action, setting)))
      return { ...allowed(action.description, look.unread), creates: [...look.creates] }
    const { inspect } = await import('./loss/inspect.js')
    return await inspect(action, setting, stops)
  } catch (error) {
    if (error instanceof UserError) throw error
    const cause = ranOutOfTime(error) ? deadline.complaint : `Inspection failed: ${messageOf(error)}.`
    return unreadable(action.description, cause)
  }
}

async function clears(look: FirstLook, action: Action, setting: Setting): Promise<boolean> {
  const { cwd, deadline } = setting
  try {
    if (action.isQuick) action.walk(look, cwd)
    else deadline.enforce(() => action.walk(look, cwd))
    if (look.written.size === 0) return true
    const { mayBeProtected } = await import('./may-be-protected.js')
    return ![...look.written].some((path) => deadline.remaining() && mayBeProtected(path, setting))
  } catch (error) {
    if (ranOutOfTime(error)) throw error
    // The inspector meets whatever stopped the first look too, and names it.
    return false
  }
}
