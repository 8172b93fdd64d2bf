import { join } from 'node:path'
import { AGENTS } from '../catalog/catalog.js'
import { readIfPresent } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { decodeText } from '../text/decode.js'
import type { AgentCall } from './agent-call.js'

/** Marks a command as ours, in this release and every later one. */
export const LAUNCHER = 'safety-hooks/run'

/** Whether a call that came through Claude Code's settings also reaches us through the caller's own. */
export function isHandledByOwnWiring({ borrowed, agent }: AgentCall, project: Repository): boolean {
  const settings = borrowed && readIfPresent(join(project.cwd, AGENTS[agent].wiring.file))
  return settings ? decodeText(settings).includes(LAUNCHER) : false
}
