import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { attempt } from '../../errors.js'
import type { EventOrigin } from '../event.js'
import type { Guardian } from '../memory.js'
import { type Answer, parseAnswer } from '../respond/answer.js'
import { findSession } from '../session/find.js'
import type { GuardianJob } from './job.js'

// A prompt is meant for the agent unless it plainly is not.

export interface TypedCommand {
  name: 'status' | 'review' | 'check' | 'plan' | 'respond'
  /** What came with it, without the "this". */
  text: string
}

const CALL = '(?:(?:please|hey|ok|now|run|can you)[, ]+){0,3}["\'`@]?guardian[,:]? +(?:please +)?'
const THIS = '(?: +(?:this file|this code|this|that|it|(?:my|the) changes)(?![\\w/-]|\\.\\w))?["\'`]?(?:,? +please)?'
const AT_START = new RegExp(
  `^${CALL}(status|review|check|plan|respond)(?![\\w-])${THIS}(?:[:,.!?]+(?=\\s|$)|:)?(.*)$`,
  'is',
)
const AT_END = new RegExp(`(?<=[.!?,] |\\n)${CALL}(review|check|plan)${THIS}[.!?]?$`, 'i')
/** "Guardian review is slow" talks about the command. */
const TALKS_ABOUT_IT =
  /^(?:is|was|does|did|has|had|should|can|could|will|would|seem|keep|fail|say|show|print|command|output)(?:s|ed|n['’]?t)?\b|^(?:said|found|gave|gives|won['’]t)\b/i

export function typedCommand(prompt: string): TypedCommand | undefined {
  const whole = prompt.trim()
  const [, first, rest = ''] = whole.match(AT_START) ?? []
  const last = first ? null : whole.match(AT_END)
  const name = (first ?? last?.[1])?.toLowerCase() as TypedCommand['name'] | undefined
  if (!name) return undefined
  if (last) return { name, text: name === 'review' ? '' : whole.slice(0, last.index).trim() }
  const followsName = /(?:status|review|check|plan|respond)["'`]?$/i.test(whole.slice(0, whole.length - rest.length))
  return followsName && TALKS_ABOUT_IT.test(rest.trim()) ? undefined : { name, text: rest.trim() }
}

const ANSWER_LIMIT = 500
/** What follows the pronoun in "i think we should". No reason starts with one of these. */
const AFTER_I = new RegExp(
  `^(?:\\w+(?:[^e]ed|ly|n['’]?t)|${`am was have had do did can cannot could will would should must may might just also still
  already never always often only now then think thought want need like love hate prefer mean meant guess see saw know knew
  agree agreed disagree believe feel hope wonder wish suppose suspect expect assume understand remember forgot said say told
  tell ask get got keep found find ran run made make wrote went gave took put use try changed left broke lost set notice`
    .split(/\s+/)
    .join('|')})$`,
)
const STARTS_OBJECT = /^(?:the|an?|my|your|you|it|this|that|these|those|to|some|up|out|about)$/
const STARTS_REASON = /^(?:because|since|as|not|no|too|for|in|by|that|this|it|we|they)\b/

/** "i" and "r" are also how people write "I" and "are". */
function isProse(text: string): boolean {
  const [letter, next = '', third = ''] = text.split(/\s+/)
  const word = next.toLowerCase().replace(/[.,!]+$/, '')
  if (letter === 'I') return true
  if (letter === 'i')
    return text.endsWith('?') || AFTER_I.test(word) || (STARTS_OBJECT.test(third) && !STARTS_REASON.test(word))
  return /^r$/i.test(letter ?? '') && (text.endsWith('?') || word === 'u')
}

/** The answer that a whole prompt would be, if suggestions were open. */
export function bareAnswer(prompt: string): Answer | undefined {
  const text = prompt.trim()
  if (text.length > ANSWER_LIMIT || text.includes('\n') || isProse(text)) return undefined
  const answer = attempt(() => parseAnswer(text))
  return answer?.kind === 'config' ? undefined : answer
}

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
