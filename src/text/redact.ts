import { truncate } from './printable.js'
import { PRIVATE_KEY_HEADER, TOKEN } from './secret-shapes.js'

export const HIDDEN = '[redacted]'

/**
 * Credentials that their surroundings give away. The first group is kept.
 * Every match holds one of the words beside it, and looking for those spares a hook the compiling of the pattern.
 */
const LABELLED: readonly [words: string, pattern: RegExp][] = [
  ['://', /(:\/\/)[^\s/]{1,2000}(?=@)/g],
  ['bearer authorization', /(\b(?:Bearer|Authorization: ?(?:Basic|token)) )[\w.~+/=-]{8,}/gi],
  [
    'token secret passw _pwd key',
    /((?:token|secret|passw(?:or)?d|_pwd|(?:api|access|private|secret)[_-]?key)["']?(?: ?= ?|: ?))(?:"[^"]{0,2000}"|'[^']{0,2000}'|[^\s&"']+)/gi,
  ],
  ['token password secret api-key', /(--(?:token|password|secret|api-key) )[^\s-]\S*/gi],
  ['mysql mariadb', /(\b(?:mysql|mariadb)\w{0,10} [^\n|;&]{0,200}?(?<= )-p)\S+/g],
  [
    'cli mongo cqlsh sshpass login sqlcmd bcp',
    /(\b(?:(?:redis|valkey|keydb)-cli [^\n|;&]{0,200}?(?<= )-(?:a|-pass) |(?:mongo\w{0,7}|cqlsh|sshpass|(?:docker|podman) login) [^\n|;&]{0,200}?(?<= )-p ?|(?:sqlcmd|bcp) [^\n|;&]{0,200}?(?<= )-P ?)|\bREDISCLI_AUTH=)(?:"[^"]{0,500}"|'[^']{0,500}'|[^\s-]\S*)/g,
  ],
  ['curl', /(\bcurl [^\n|;&]{0,200}?(?<= )(?:-u|--user) ?[^\s:]{1,200}:)\S+/g],
  ['-----begin', new RegExp(String.raw`(${PRIVATE_KEY_HEADER.source})[\s\S]*?(?=-----END|$)`, 'g')],
]

/** A quick pass for anything that we store or print. */
export function redact(text: string): string {
  const lower = text.toLowerCase()
  const unlabelled = LABELLED.filter(([words]) => words.split(' ').some((word) => lower.includes(word))).reduce(
    (rest, [, pattern]) => rest.replace(pattern, `$1${HIDDEN}`),
    text,
  )
  return /[\w-]{16}/.test(unlabelled) ? unlabelled.replace(TOKEN, HIDDEN) : unlabelled
}

/** Redaction reads past the cut, so that a secret which straddles it is still recognised. */
export const redactAndCut = (text: string, limit: number): string =>
  truncate(redact(text.slice(0, limit + 4_000)), limit)
