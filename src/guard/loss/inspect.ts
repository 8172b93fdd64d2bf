import { attempt, messageOf, UserError } from '../../errors.js'
import type { Policy } from '../../policy/schema.js'
import { policyFor } from '../../policy/shortcut.js'
import type { Action, Setting } from '../engine.js'
import { judgementOf } from '../judgement.js'
import { DEPTH_LIMIT, type Deadline, ranOutOfTime } from '../limits.js'
import { TooDeep } from '../shell/shell.js'
import type { Judgement, Stop } from '../verdict.js'
import type { RepositoryModel } from './git/repository-model.js'
import { Inspector } from './inspector.js'
import { World } from './world.js'

/** Follows an action against the repository and the disk as they are, and as its earlier steps would leave them. */
export async function inspect(action: Action, setting: Setting, ownStops: readonly Stop[]): Promise<Judgement> {
  const world = new World(setting)
  const inspector = new Inspector(world)
  // What was found up to a failure still stands.
  const failed = (error: unknown): void => inspector.unreadable(causeOf(error, setting.deadline))
  try {
    setting.deadline.enforce(() => {
      action.walk(inspector, setting.cwd)
      for (const check of world.afterWalk) check()
    })
  } catch (error) {
    failed(error)
  }
  const policies = new Map<RepositoryModel, Promise<Policy>>()
  for (const { repository, decide } of world.awaitingPolicy) {
    if (!policies.has(repository)) policies.set(repository, policyFor(repository.locate()))
    await policies.get(repository)?.then(decide).catch(failed)
  }
  for (const check of world.awaitingCode) await check().catch(failed)
  for (const stop of ownStops) world.stop(undefined, stop)
  const stops = world.findings.map((found) => ({ ...found, stop: action.restate?.(found.stop) ?? found.stop }))
  const judgement = judgementOf(action.description, stops, world)
  return {
    ...judgement,
    creates: world.disk.created(),
    // This is only a hint beside a stop, and there may be no time left for it.
    show_stash_option: judgement.verdict !== 'allow' && (attempt(() => isDirty(world)) ?? false),
  }
}

function causeOf(error: unknown, deadline: Deadline): string {
  if (error instanceof UserError) throw error
  if (ranOutOfTime(error)) return deadline.complaint
  if (error instanceof TooDeep) return `The command is nested too deep: the limit is ${DEPTH_LIMIT} levels.`
  return `Inspection failed: ${messageOf(error)}.`
}

function isDirty(world: World): boolean {
  const folders = [world.cwd, ...world.findings.flatMap(({ call }) => call?.cwd ?? [])]
  world.deadline.remaining()
  const repositories = new Set([...folders.map((folder) => world.repositoryAt(folder)), ...world.discardedIn])
  return [...repositories].some((repository) => repository?.work.isDirty())
}
