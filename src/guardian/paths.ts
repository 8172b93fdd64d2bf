import { extname } from 'node:path'
import { pathWithin, realPathOf } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import type { Config } from './config/schema.js'

/** Other words that a path uses for the same thing. Plurals need no entry. */
const WORD_FORMS = new Map([
  [
    'auth',
    ['authn', 'authz', 'oauth', 'authenticate', 'authentication', 'authorize', 'authorization', 'authorisation'],
  ],
  ['crypto', ['cryptography']],
  ['test', ['testing', 'testdata', 'conftest']],
])

/** `src/OAuth2Client.ts` is src, o, auth, 2, client, ts. */
export function wordsOf(text: string): string[] {
  const parted = text.replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])|([a-zA-Z])(?=\d)|(\d)(?=[a-zA-Z])/g, '$& ')
  return parted.toLowerCase().match(/[a-z\d\u00c0-\uffff]+/g) ?? []
}

function isFormOf(word: string, wanted: string): boolean {
  return [wanted, `${wanted}s`, `${wanted}es`, ...(WORD_FORMS.get(wanted) ?? [])].includes(word)
}

/** Whether the words of any entry stand together in the path. */
function matchesWords(path: string, entries: readonly string[]): boolean {
  const words = wordsOf(path)
  return entries.map(wordsOf).some((wanted) => {
    const standsAt = (start: number): boolean => wanted.every((one, i) => isFormOf(words[start + i] ?? '', one))
    return wanted.length > 0 && words.some((_, start) => standsAt(start))
  })
}

/** `never_review` wins, so that a test of the payment code is still a test. */
export function reviewRuleFor(path: string, { auto_review }: Config): 'never' | 'always' | 'by-volume' {
  if (matchesWords(path, auto_review.never_review)) return 'never'
  return matchesWords(path, auto_review.always_review) ? 'always' : 'by-volume'
}

/** `.ts` for `src/a.ts`; the name itself for a file like `Makefile`. */
export function fileTypeOf(path: string): string {
  return extname(path).toLowerCase() || path.slice(path.lastIndexOf('/') + 1)
}

/** An absolute path as git spells it, or undefined if it lies outside the work tree. */
export function pathInWorkTree({ workTree }: Repository, absolute: string): string | undefined {
  const path = workTree && pathWithin(workTree, realPathOf(absolute))
  return path?.split('/').includes('.git') ? undefined : path
}
