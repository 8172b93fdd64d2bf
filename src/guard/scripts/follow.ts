import type { Effect, EffectOf } from '../effects.js'
import type { World } from '../loss/world.js'
import type { Follow, Invocation, Script } from '../shell/host.js'
import { TooDeep } from '../shell/shell.js'
import { joined, type Output, once, shown, unknownOutput } from '../shell/values.js'
import type { Job } from './files.js'

export type ScriptEffect = EffectOf<'script-file' | 'package-script' | 'make'>

export const isScript = (effect: Effect): effect is ScriptEffect =>
  effect.kind === 'script-file' || effect.kind === 'package-script' || effect.kind === 'make'

/** Trusted scripts are followed only so far, and never until the deadline: their length is no reason to stop. */
const STEPS_LIMIT = 5_000
const RESERVE_MS = 600

class FollowedEnough extends Error {
  override name = 'FollowedEnough'
}

/** Follows what a command starts from a file, by reading it. Nothing is ever run. */
export class Scripts {
  private readonly running = new Set<string>()
  private steps = 0

  constructor(
    private readonly world: Pick<World, 'unread' | 'deadline'>,
    private readonly jobsOf: (effect: ScriptEffect, call: Invocation) => Job[],
  ) {}

  count({ script }: Invocation): void {
    if (!script || this.running.size === 0) return
    const isSpent = ++this.steps > STEPS_LIMIT || this.world.deadline.remaining() < RESERVE_MS
    if (isSpent && script.isTrusted()) throw new FollowedEnough()
  }

  follow(effect: ScriptEffect, call: Invocation, follow: Follow): Output | undefined {
    const jobs = call.elsewhere ? [] : this.jobsOf(effect, call)
    if (jobs.length > 0) return joined(jobs.map((job) => this.run(job, call, follow)))
    if (effect.kind === 'package-script' && effect.otherwise)
      return follow({ kind: 'run', argv: effect.otherwise, cwd: effect.folder })
    if (!('mayBeMissing' in effect))
      this.world.unread.add(shown(effect.kind === 'script-file' ? effect.path : call.program))
    return undefined
  }

  private run({ name, args, effect, undecided, isTrusted }: Job, call: Invocation, follow: Follow): Output {
    const key = JSON.stringify([name, call.cwd, effect])
    if (this.running.has(key)) return unknownOutput
    const script: Script = { name: shown(name), args, isTrusted: once(isTrusted), outer: call.script }
    const condition = { holds: true, undecided, outer: call.condition }
    this.running.add(key)
    try {
      return follow(effect, { script, condition }) ?? unknownOutput
    } catch (error) {
      if (!(error instanceof FollowedEnough || (error instanceof TooDeep && script.isTrusted()))) throw error
      this.world.unread.add(`the end of ${script.name}`)
      return unknownOutput
    } finally {
      this.running.delete(key)
      condition.holds = !undecided
    }
  }
}
