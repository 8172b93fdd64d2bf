import { plural } from '../text/words.js'
import { CommandLook } from './command-look.js'
import { type JudgeOptions, judgeAction } from './engine.js'
import { COMMAND_BYTES_LIMIT } from './limits.js'
import type { Host } from './shell/host.js'
import { Scope } from './shell/scope.js'
import { Shell } from './shell/shell.js'
import { type Judgement, unreadable } from './verdict.js'

/** Short, with nothing to expand or match. */
const PLAIN_WORDS = /^[^$`\\({*?[]{0,500}$/

export async function judgeCommand(command: string, options: JudgeOptions): Promise<Judgement> {
  const size = Buffer.byteLength(command)
  if (size > COMMAND_BYTES_LIMIT) {
    return unreadable(command, `The command is too large: it has ${plural(size, 'byte')}, and the limit is 1 MB.`)
  }
  const walk = (host: Host, cwd: string): unknown => new Shell(host).command(command, new Scope(cwd))
  return judgeAction({ description: command, walk, isQuick: PLAIN_WORDS.test(command), Look: CommandLook }, options)
}
