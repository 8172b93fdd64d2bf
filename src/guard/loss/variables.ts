import { flagStop, mayBeFlag, variableStop } from '../bypass.js'
import type { EffectOf } from '../effects.js'
import { DECLARATIONS } from '../shell/builtins.js'
import type { Invocation } from '../shell/host.js'
import { consultsGate } from '../vocabulary/ours.js'
import type { World } from './world.js'

const ONLY_SHOWS = /^(|:|true|cd|echo|printf|printenv|env|grep)$/

export function judgeVariable(world: World, call: Invocation, { name, value }: EffectOf<'variable'>): void {
  const stop = variableStop(world.policy, name, value)
  if (stop) world.stop(call, stop)
  else if (mayBeFlag(name, value)) {
    world.afterWalk.push(() => {
      if (isForGate(name, [...world.trail.keys()])) world.stop(call, flagStop(name))
    })
  }
}

/** The variable reaches the gate, or it is exported for later and reaches no other program that could want it. */
function isForGate(name: string, calls: readonly Invocation[]): boolean {
  const isExported = calls.some(
    ({ program, args }) => DECLARATIONS.has(program) && args.some((arg) => arg.split('=')[0] === name),
  )
  const users = calls.filter(
    ({ program, env }) => name in env && !DECLARATIONS.has(program) && !ONLY_SHOWS.test(program),
  )
  return users.length === 0 ? isExported : users.some(consultsGate)
}
