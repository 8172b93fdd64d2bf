import type { Repository } from '../../git/repository.js'
import type { Judgement } from '../verdict.js'

export interface MemoryOptions {
  cwd: string
  /** Nothing is about to run, so a pass uses up no confirmation, and a stop is not listed as waiting. */
  explain?: boolean
  /** Whose memory and log to use. By default, the repository that holds `cwd`. */
  repository?: Repository
  /** The agent's session, which names the run in the log. */
  sessionId?: string
  /** Another hook judges this very call too, and that one logs it and uses up the confirmation. */
  duplicate?: boolean
  /** A snapshot has just saved all that it would lose, and the policy lets that pass. */
  isRecoverable?: boolean
  /** Takes the writing of a stop's log line, which also goes to stderr, so that the answer can be printed first. */
  deferLog?(write: () => void): void
}

/** The judgement as people's earlier answers change it. A stop is recorded and logged, and gets its `id`. */
export async function applyMemory(judgement: Judgement, options: MemoryOptions): Promise<Judgement> {
  if (judgement.verdict === 'allow') return judgement
  return (await import('./recall.js')).recall({ ...judgement, verdict: judgement.verdict }, options)
}
