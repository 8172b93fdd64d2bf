import { spawn } from 'node:child_process'
import { programFile } from '../../state/installation.js'
import { reportFailure } from '../failure.js'
import type { Guardian } from '../memory.js'

/** Starts a hidden command that outlives the hook. It shares no pipe with the agent, which would wait for it to close. */
export function startInBackground({ repository }: Guardian, sessionId: string, words: string[], input = ''): void {
  const report = (error: Error): void => reportFailure(repository, error, sessionId)
  const child = spawn(process.execPath, [programFile(), 'guardian', ...words, sessionId], {
    cwd: repository.cwd,
    detached: true,
    stdio: [input ? 'pipe' : 'ignore', 'ignore', 'ignore'],
    windowsHide: true,
  })
  child.stdin?.on('error', report).end(input)
  child.on('error', report).unref()
}
