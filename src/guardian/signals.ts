import type { Config } from './config/schema.js'
import type { PhraseKind, Reading } from './session/reading.js'
import { isNews, type Session } from './session/state.js'

const PHRASE_QUIET_MS = 10 * 60_000

/** Something worth a word that is no trigger: a phrase in a prompt, a request with many parts, or a change to an `always_review` path. */
export type Signal =
  | { kind: 'review_needed' }
  | { kind: 'complexity'; task: string }
  | { kind: 'struggling'; lastError: string | undefined }
  | { kind: 'sensitive-path'; path: string }

export function findSignals(config: Config, session: Session, { phrases, task, edit }: Reading): Signal[] {
  if (phrases) return phraseSignals(config, session, phrases, task)
  const file = session.files.at(-1)
  if (!edit || !file?.always || file.lines === 0) return []
  return isNews(session, `path ${file.path}`, session.lastAt) ? [{ kind: 'sensitive-path', path: file.path }] : []
}

function phraseSignals({ auto_review }: Config, session: Session, said: PhraseKind[], task?: string): Signal[] {
  const signals: Signal[] = []
  const isFresh = (kind: PhraseKind): boolean => isNews(session, kind, session.lastAt, PHRASE_QUIET_MS)
  // A request is answered every time.
  if (said.includes('review_needed')) {
    signals.push({ kind: 'review_needed' })
    session.reviewAsked = auto_review.enabled
  }
  if (said.includes('struggling') && isFresh('struggling'))
    signals.push({ kind: 'struggling', lastError: session.errors.at(-1)?.text })
  if (task !== undefined && isFresh('complexity')) signals.push({ kind: 'complexity', task })
  return signals
}
