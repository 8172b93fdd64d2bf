import { join } from 'node:path'
import { readIfPresent } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { decodeText } from '../text/decode.js'
import type { HookCall } from './hook-call.js'
import type { AgentName } from './protocol.js'

/** From a work tree's root. */
export const SETTINGS_FILES: Record<AgentName, string> = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  cursor: '.cursor/hooks.json',
  copilot: '.github/hooks/safety-hooks.json',
}

/** Marks a command as ours, in this release and every later one. */
export const LAUNCHER = 'safety-hooks/run'

/** Whether a call that came through Claude Code's settings also reaches us through the caller's own. */
export function isHandledByOwnWiring({ borrowed, protocol }: HookCall, project: Repository): boolean {
  const settings = borrowed && readIfPresent(join(project.cwd, SETTINGS_FILES[protocol.name]))
  return settings ? decodeText(settings).includes(LAUNCHER) : false
}
