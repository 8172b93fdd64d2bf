import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { EventOrigin } from '../event.js'
import type { Guardian } from '../memory.js'
import { findSession } from '../session/find.js'
import type { GuardianJob } from './job.js'
import type { TypedCommand } from './typed.js'

// Any text may be tried as a path, and only existsSync never throws.
const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile()

/** "This" is pasted code, else the file that is named, else for `check` the last one edited. Other words are the focus. */
export function reviewJob(
  guardian: Guardian,
  { cwd, sessionId }: EventOrigin,
  { name, text }: TypedCommand,
): GuardianJob {
  const pasted = /```.*\n([\s\S]*?)(?:```|$)/.exec(text)
  const words = text.replace(pasted?.[0] ?? '', '').trim()
  const focus = words || undefined
  if (pasted?.[1]) return { kind: 'check-pasted', code: pasted[1], focus }
  if (name === 'check' && text.includes('\n')) return { kind: 'check-pasted', code: text }
  const pathOf = (typed: string): string => resolve(cwd, typed.replace(/^@|["'`]|[.,:;!?]+$/g, ''))
  const [first = '', ...others] = words.split(/\s+/)
  if (words && isFile(pathOf(words))) return { kind: 'check', file: pathOf(words) }
  if (name === 'review') return { kind: 'review', focus }
  if (/\w[./]\w/.test(first)) return { kind: 'check', file: pathOf(first), focus: others.join(' ') || undefined }
  const edited = findSession(guardian, sessionId)?.files.findLast(
    ({ workTree, path }) => workTree === guardian.repository.cwd && isFile(resolve(workTree, path)),
  )
  return edited ? { kind: 'check', file: edited.path, focus } : { kind: 'review', focus }
}
