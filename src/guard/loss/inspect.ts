import { messageOf, UserError } from '../../errors.js'
import { policyFor } from '../../policy/shortcut.js'
import { DEPTH_LIMIT, type Deadline, ranOutOfTime } from '../limits.js'
import { Scope } from '../shell/scope.js'
import { Shell, TooDeep } from '../shell/shell.js'
import type { Judgement } from '../verdict.js'
import { statsOf } from './disk.js'
import { Inspector } from './inspector.js'
import { judgementOf } from './judgement.js'
import { type Setting, World } from './world.js'

/** Follows a command against the repository and the disk as they are, and as its earlier steps would leave them. */
export async function inspect(command: string, setting: Setting): Promise<Judgement> {
  const world = new World(setting)
  const inspector = new Inspector(world)
  try {
    setting.deadline.enforce(() => {
      new Shell(inspector).process(command, new Scope(setting.cwd))
      for (const check of world.afterWalk) check()
    })
  } catch (error) {
    // What was found up to here still stands.
    inspector.unreadable(causeOf(error, setting.deadline))
  }
  for (const { repository, decide } of world.awaitingPolicy) {
    const isOwn = !repository || repository.root === world.repositoryAt(setting.cwd)?.root
    decide(isOwn ? setting.policy : await policyFor(repository.locate()))
  }
  const judgement = judgementOf(command, world.findings, world.trail, setting.policy)
  const creates = [...world.disk.written.keys()].filter((path) => !statsOf(path))
  return { ...judgement, creates, show_stash_option: judgement.verdict !== 'allow' && isDirty(world) }
}

function causeOf(error: unknown, deadline: Deadline): string {
  if (error instanceof UserError) throw error
  if (ranOutOfTime(error)) return deadline.complaint
  if (error instanceof TooDeep) return `The command is nested too deep: the limit is ${DEPTH_LIMIT} levels.`
  return `Inspection failed: ${messageOf(error)}.`
}

function isDirty(world: World): boolean {
  const folders = [world.cwd, ...world.findings.flatMap(({ call }) => call?.cwd ?? [])]
  try {
    world.deadline.remaining()
    const repositories = new Set([...folders.map((folder) => world.repositoryAt(folder)), ...world.discardedIn])
    return [...repositories].some((repository) => repository?.work.isDirty())
  } catch {
    // This is only a hint beside a stop, and there may be no time left for it.
    return false
  }
}
