import { type JudgeOptions, judgeAction } from '../engine.js'
import type { Host } from '../shell/host.js'
import { allowed, type Judgement } from '../verdict.js'
import { effectsOfMcp } from '../vocabulary/mcp.js'
import { toolInvocation } from './invocation.js'

/** Judges an MCP tool's call by the effects that it shares with `psql` or `gh repo delete`. */
export async function judgeMcpCall(name: string, input: unknown, options: JudgeOptions): Promise<Judgement> {
  const effects = effectsOfMcp(name, input)
  if (effects.length === 0) return allowed(name, [name])
  const walk = (host: Host, cwd: string): void => {
    for (const effect of effects) host.apply(effect, toolInvocation(cwd), () => undefined)
  }
  return judgeAction({ description: `${name} ${JSON.stringify(input)}`, walk, isQuick: true }, options)
}
