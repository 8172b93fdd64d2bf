import { setTimeout as delay } from 'node:timers/promises'
import type { AgentEvent } from '../event.js'
import type { Guardian } from '../memory.js'
import { readSessionFile, sessionName, updateSession } from '../session/state.js'

/** What wiring that does not say gives a hook. */
const USUAL_TIMEOUT_SECONDS = 10
const MARGIN_MS = 2_500
const POLL_MS = 50

/** Waits for the results of typed commands as long as the agent lets this hook run. False if some are still to come. */
export async function waitForResult(guardian: Guardian, event: AgentEvent): Promise<boolean> {
  const { sessionId, timeoutSeconds = USUAL_TIMEOUT_SECONDS } = event
  const isAwaited = (): boolean => Boolean(readSessionFile(guardian, sessionName(sessionId))?.awaited)
  // This clock starts with the process, as the agent's does.
  while (!event.undeliverable && isAwaited() && performance.now() < timeoutSeconds * 1000 - MARGIN_MS)
    await delay(POLL_MS)
  if (!isAwaited()) return true
  // A job that was killed must not hold up the end of every turn.
  if (event.kind === 'turn-end') updateSession(guardian, sessionId, (session) => Object.assign(session, { awaited: 0 }))
  return false
}
