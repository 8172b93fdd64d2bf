import { join } from 'node:path'
import { AGENTS, HOOK_SCRIPT } from '../catalog/catalog.js'
import { readIfPresent } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { decodeText } from '../text/decode.js'
import type { AgentCall } from './agent-call.js'

/** Whether this text runs us: through the committed script, or as 0.1.0 did, straight from the git folder. */
export const runsUs = (text: string): boolean =>
  text.includes(HOOK_SCRIPT) || text.includes('$git_dir/safety-hooks/run')

/** Whether a call that came through Claude Code's settings also reaches us through the caller's own. */
export function isHandledByOwnWiring({ borrowed, agent }: AgentCall, project: Repository): boolean {
  const settings = borrowed && readIfPresent(join(project.cwd, AGENTS[agent].wiring.file))
  return settings ? runsUs(decodeText(settings)) : false
}
