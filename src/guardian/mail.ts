import * as v from 'valibot'
import { type Guardian, newest, recordFile } from './memory.js'

const LETTER_LIMIT = 100
/** After this long, a letter whose session has not come for it goes to any session in the same work tree. */
const HELD_MS = 10 * 60_000
/** Agents cut a hook's answer at 10,000 characters. What does not fit waits for the next hook. */
const DELIVERY_LENGTH = 7_000

const letterSchema = v.object({
  at: v.number(),
  to: v.picklist(['user', 'agent']),
  text: v.string(),
  workTree: v.string(),
  session: v.optional(v.string()),
  /** For its own session alone, however long that takes. */
  personal: v.optional(v.boolean()),
  /** The review that it reports. */
  review: v.optional(v.string()),
})

/** Text that waits for a hook whose answer is delivered. */
export type Letter = v.InferOutput<typeof letterSchema>
export type Note = Pick<Letter, 'to' | 'text'>

export const letters = recordFile('mail.jsonl', letterSchema, newest(LETTER_LIMIT))

export function post(guardian: Guardian, notes: Note[], address: Partial<Omit<Letter, keyof Note>>): void {
  if (notes.length === 0) return
  const envelope = { at: guardian.now(), workTree: guardian.repository.cwd, ...address }
  letters.update(guardian, (all) => [...all, ...notes.map((note) => ({ ...envelope, ...note }))])
}

/** Takes a session's letters, so that each is delivered once. */
export function collectMail(guardian: Guardian, session: string): Note[] {
  const isFree = (letter: Letter): boolean => !letter.session || guardian.now() - letter.at > HELD_MS
  const isOurs = (letter: Letter): boolean =>
    letter.session === session || (letter.workTree === guardian.repository.cwd && !letter.personal && isFree(letter))
  if (!letters.read(guardian).some(isOurs)) return []
  const taken: Letter[] = []
  letters.update(guardian, (all) => {
    let room = DELIVERY_LENGTH
    for (const letter of all.filter(isOurs)) {
      room -= letter.text.length
      if (room >= 0 || taken.length === 0) taken.push(letter)
    }
    return all.filter((letter) => !taken.includes(letter))
  })
  return taken
}

/** Frees an ended session's letters for the next session. */
export function forwardMail(guardian: Guardian, session: string): void {
  const isHeld = (letter: Letter): boolean => letter.session === session && !letter.personal
  if (!letters.read(guardian).some(isHeld)) return
  letters.update(guardian, (all) => all.map((letter) => (isHeld(letter) ? { ...letter, session: undefined } : letter)))
}
