import { join } from 'node:path'
import { UserError } from '../../errors.js'
import { namesIn } from '../../fs/files.js'
import { listSome } from '../../text/words.js'
import type { Guardian } from '../memory.js'
import { readSessionFile, SESSIONS_FOLDER, type Session, sessionName } from './state.js'

/** The store's name for everything in the sessions folder, leftovers of killed processes included. */
export function sessionFolderEntries({ store }: Guardian): string[] {
  return namesIn(join(store.folder, SESSIONS_FOLDER)).map((name) => `${SESSIONS_FOLDER}/${name}`)
}

/** The latest first. */
export function listSessions(guardian: Guardian): Session[] {
  return sessionFolderEntries(guardian)
    .flatMap((name) => (name.endsWith('.json') ? (readSessionFile(guardian, name) ?? []) : []))
    .sort((one, other) => other.lastAt - one.lastAt)
}

export function sessionsHere(guardian: Guardian): Session[] {
  const isHere = ({ workTree }: { workTree: string }): boolean => workTree === guardian.repository.cwd
  return listSessions(guardian).filter((session) => isHere(session) || session.files.some(isHere))
}

/** The named session, else the latest in this work tree, else the latest in any. */
export function findSession(guardian: Guardian, id: string | undefined): Session | undefined {
  if (id === undefined) return sessionsHere(guardian)[0] ?? listSessions(guardian)[0]
  const session = readSessionFile(guardian, sessionName(id))
  if (session) return session
  const known = listSessions(guardian).map((other) => other.id)
  const choice = known.length > 0 ? `The latest are: ${listSome(known)}` : 'It has seen none yet.'
  throw new UserError(`Guardian knows no session "${id}". ${choice}`)
}
