import { historyOf } from '../../snapshots/report.js'
import { bypassStop } from '../bypass.js'
import type { EffectOf } from '../effects.js'
import type { Invocation } from '../shell/host.js'
import { isKnown } from '../shell/values.js'
import type { World } from './world.js'

/** An agent may take back its own step. What another run did, a person may have meant to keep. */
export function judgeUndo(world: World, call: Invocation, { id }: EffectOf<'undo'>): void {
  const { project, policy, sessionId } = world
  if (!project || sessionId === undefined) return
  const history = historyOf(project, policy)
  const workTree = world.repositoryAt(call.cwd)?.root ?? project.cwd
  const steps =
    id === undefined ? [history.stepToUndo(workTree) ?? []].flat() : history.startingWith(isKnown(id) ? id : '')
  // A snapshot by hand has no session, but falls within the step that asked for it.
  const isOwn = ({ session, at }: (typeof steps)[number]): boolean =>
    session === undefined
      ? history.steps.some((step) => step.session === sessionId && step.at <= at && at <= (step.end?.at ?? 0))
      : session === sessionId
  const other = steps.find((step) => !isOwn(step))
  if (other)
    world.stop(
      call,
      bypassStop(`Step ${other.id} is not this agent run's own, so going back on it is for a person`, other.id),
    )
}
