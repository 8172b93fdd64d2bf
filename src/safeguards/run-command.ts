import { randomBytes } from 'node:crypto'
import { constants } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { execa } from 'execa'
import { attempt } from '../errors.js'
import type { Repository } from '../git/repository.js'
import { bindRun, completeRun, safeguardContext } from './run.js'

const POLL_MS = 100
const GRACE_MS = 3_000
const PASSED_ON = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2', 'SIGWINCH', 'SIGCONT'] as const

/** `exitCode` is as a shell reports it: 128 plus the number of a fatal signal, 127 or 126 if it could not start. */
export type RunOutcome = { stoppedBy: string } | { exitCode: number; problem?: string }

export interface RunOptions {
  /** What a new run id starts with. */
  name: string
  env?: Record<string, string>
  /** Asked again and again while the command runs. A reason stops it. */
  reasonToStop?(): string | undefined
}

/** Runs a command as one run of the log: under the caller's run id or a new one, bound first and completed last. */
export async function runCommand(
  repository: Repository,
  [program = '', ...args]: string[],
  { name, env, reasonToStop }: RunOptions,
): Promise<RunOutcome> {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '')
  const runId = process.env.SAFETY_HOOKS_RUN_ID || `${name}-${time}-${randomBytes(3).toString('hex')}`
  // A run inside a run is a part of it, and only the outer one knows when it is complete.
  const isNested = process.env.SAFETY_HOOKS_OPEN_RUN === runId
  const context = { ...safeguardContext(repository), runId }
  bindRun(context)

  const signalAll = (signal: NodeJS.Signals | 0): boolean => signalGroup(child.pid, signal)
  // Before the command starts, or a signal in between would end us and leave it running.
  const stopRelaying = relaySignals(signalAll)
  const child = execa(program, args, {
    stdio: 'inherit',
    // Its own process group, so that a signal reaches everything that it starts, and reaches it once.
    detached: process.platform !== 'win32',
    env: {
      ...env,
      SAFETY_HOOKS_RUN_ID: runId,
      SAFETY_HOOKS_OPEN_RUN: runId,
      SAFETY_HOOKS_CAMPAIGN_DIR: context.campaignDir,
    },
    reject: false,
  })
  let watch: NodeJS.Timeout | undefined
  const stopped = new Promise<string>((resolve) => {
    watch = setInterval(() => {
      const why = reasonToStop?.()
      if (why) resolve(why)
    }, POLL_MS)
  })
  try {
    const ended = await Promise.race([child, stopped])
    if (typeof ended === 'string') {
      await terminate(signalAll)
      return { stoppedBy: ended }
    }
    if (ended.signal) return { exitCode: 128 + constants.signals[ended.signal] }
    if (ended.exitCode === undefined) return startFailure(program, ended.code)
    if (!isNested) completeRun(context)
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

/** Whether any process was there to receive it. */
function signalGroup(leader: number | undefined, signal: NodeJS.Signals | 0): boolean {
  if (leader === undefined) return false
  return attempt(() => process.kill(process.platform === 'win32' ? leader : -leader, signal)) ?? false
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
