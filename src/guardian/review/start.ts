import { spawn } from 'node:child_process'
import { programFile } from '../../state/installation.js'
import { reportFailure } from '../failure.js'
import type { Guardian } from '../memory.js'
import type { ReviewReason } from './schedule.js'

/** Starts a review that outlives the hook. It shares no pipe with the agent, which would wait for it to close. */
export function startBackgroundReview({ repository }: Guardian, sessionId: string, reason: ReviewReason): void {
  const args = [programFile(), 'guardian', 'background-review', '--', reason, sessionId]
  spawn(process.execPath, args, { cwd: repository.cwd, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', (error) => reportFailure(repository, error, sessionId))
    .unref()
}
