import { randomBytes } from 'node:crypto'
import { constants } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { execa } from 'execa'
import { messageOf } from '../errors.js'
import type { Repository } from '../git/repository.js'
import { bindRun, completeRun, safeguardContext } from '../safeguards/run.js'
import { openStore } from '../state/store.js'
import { FEATURE_VARIABLE } from './feature.js'
import { readTrips } from './state.js'
import { MANUAL_TRIGGER } from './triggers.js'

const POLL_MS = 100
const GRACE_MS = 3_000
const PASSED_ON = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2', 'SIGWINCH', 'SIGCONT'] as const

/** `exitCode` is as a shell reports it: 128 plus the number of a fatal signal, 127 or 126 if it could not start. */
export type RunOutcome = { stoppedBy: string } | { exitCode: number; problem?: string }

/** Runs a command under its own run id, until it ends or a person disables the gate. The gate must be open. */
export async function runGated(
  repository: Repository,
  feature: string,
  [program = '', ...args]: string[],
): Promise<RunOutcome> {
  const runId = `${feature}-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}-${randomBytes(3).toString('hex')}`
  const context = { ...safeguardContext(repository), runId }
  bindRun(context)

  const signalAll = (signal: NodeJS.Signals | 0): boolean => signalGroup(child.pid, signal)
  // Before the command starts, or a signal in between would end us and leave it running.
  const stopRelaying = relaySignals(signalAll)
  const child = execa(program, args, {
    stdio: 'inherit',
    // Its own process group, so that a signal reaches everything that it starts, and reaches it once.
    detached: process.platform !== 'win32',
    env: { SAFETY_HOOKS_RUN_ID: runId, SAFETY_HOOKS_CAMPAIGN_DIR: context.campaignDir, [FEATURE_VARIABLE]: feature },
    reject: false,
  })
  let watch: NodeJS.Timeout | undefined
  const disabled = new Promise<string>((resolve) => {
    watch = setInterval(() => {
      const why = whyDisabled(repository)
      if (why) resolve(why)
    }, POLL_MS)
  })
  try {
    const ended = await Promise.race([child, disabled])
    if (typeof ended === 'string') {
      await terminate(signalAll)
      return { stoppedBy: ended }
    }
    if (ended.signal) return { exitCode: 128 + constants.signals[ended.signal] }
    if (ended.exitCode === undefined) return startFailure(program, ended.code)
    completeRun(context)
    return { exitCode: ended.exitCode }
  } finally {
    clearInterval(watch)
    stopRelaying()
  }
}

function startFailure(program: string, code: string | undefined): RunOutcome {
  return code === 'ENOENT'
    ? { exitCode: 127, problem: `${program}: command not found` }
    : { exitCode: 126, problem: `${program}: cannot be run (${code})` }
}

function whyDisabled(repository: Repository): string | undefined {
  try {
    return readTrips(openStore(repository)).find(({ trigger }) => trigger === MANUAL_TRIGGER)?.detail
  } catch (error) {
    // On a full disk, an empty latch is all that `gate disable` can leave.
    return messageOf(error)
  }
}

/** Whether any process was there to receive it. */
function signalGroup(leader: number | undefined, signal: NodeJS.Signals | 0): boolean {
  try {
    return leader !== undefined && process.kill(process.platform === 'win32' ? leader : -leader, signal)
  } catch {
    return false
  }
}

function relaySignals(send: (signal: NodeJS.Signals) => void): () => void {
  // A group in a session of its own ignores SIGTSTP.
  const suspend = (): void => {
    send('SIGSTOP')
    process.kill(process.pid, 'SIGSTOP')
  }
  for (const signal of PASSED_ON) process.on(signal, send)
  process.on('SIGTSTP', suspend)
  return () => {
    for (const signal of PASSED_ON) process.off(signal, send)
    process.off('SIGTSTP', suspend)
  }
}

async function terminate(signalAll: (signal: NodeJS.Signals | 0) => boolean): Promise<void> {
  signalAll('SIGTERM')
  const deadline = performance.now() + GRACE_MS
  while (signalAll(0) && performance.now() < deadline) await delay(POLL_MS)
  signalAll('SIGKILL')
}
