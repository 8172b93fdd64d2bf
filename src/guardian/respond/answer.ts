import { UserError } from '../../errors.js'
import { truncate } from '../../text/printable.js'
import { ANSWERS_IN_BRIEF } from '../review/describe.js'

export type Ruling =
  | { kind: 'accept-confident' | 'dismiss' }
  | { kind: 'accept'; numbers: number[] }
  | { kind: 'reject' | 'anti-pattern'; reason: string }

export type Answer = Ruling | { kind: 'discuss'; number: number; question: string } | { kind: 'config' }

export function parseAnswer(typed: string): Answer {
  const text = typed.trim()
  if (/^\d[\d,\s]*$/.test(text)) return { kind: 'accept', numbers: [...new Set(text.match(/\d+/g)?.map(Number))] }
  const [, first = '', rest = ''] = text.match(/^(\S*)\s*(.*)$/s) ?? []
  const word = first.toLowerCase()
  if (word === 'a' && !rest) return { kind: 'accept-confident' }
  if (word === 'q' && !rest) return { kind: 'dismiss' }
  if (word === 'config' && !rest) return { kind: 'config' }
  if (word === 'r' || word === 'i') {
    if (!rest) throw new UserError(`Give a reason for the Oracle to remember, such as: ${word} 'we validate upstream'`)
    return { kind: word === 'r' ? 'reject' : 'anti-pattern', reason: rest }
  }
  const [, number, question = ''] = (word === 'd' && rest.match(/^(\d+)(?:\s+(.*))?$/s)) || []
  if (number) return { kind: 'discuss', number: Number(number), question }
  throw new UserError(`"${truncate(text, 60)}" is not an answer. Choose from: ${ANSWERS_IN_BRIEF}`)
}
