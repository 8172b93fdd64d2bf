import { PRIVATE_KEY_HEADER, TOKEN } from './secret-shapes.js'

export const HIDDEN = '[redacted]'

/** Credentials that their surroundings give away. The first group is kept. */
const LABELLED: readonly RegExp[] = [
  /(:\/\/)[^\s/]{1,2000}(?=@)/g,
  /(\b(?:Bearer|Authorization: ?(?:Basic|token)) )[\w.~+/=-]{8,}/gi,
  /((?:token|secret|passw(?:or)?d|_pwd|(?:api|access|private|secret)[_-]?key)["']?(?: ?= ?|: ?))(?:"[^"]{0,2000}"|'[^']{0,2000}'|[^\s&"']+)/gi,
  /(--(?:token|password|secret|api-key) )[^\s-]\S*/gi,
  /(\b(?:mysql|mariadb)\w{0,10} [^\n|;&]{0,200}?(?<= )-p)\S+/g,
  /(\b(?:(?:redis|valkey|keydb)-cli [^\n|;&]{0,200}?(?<= )-(?:a|-pass) |(?:mongo\w{0,7}|cqlsh|sshpass|(?:docker|podman) login) [^\n|;&]{0,200}?(?<= )-p ?|(?:sqlcmd|bcp) [^\n|;&]{0,200}?(?<= )-P ?)|\bREDISCLI_AUTH=)(?:"[^"]{0,500}"|'[^']{0,500}'|[^\s-]\S*)/g,
  /(\bcurl [^\n|;&]{0,200}?(?<= )(?:-u|--user) ?[^\s:]{1,200}:)\S+/g,
  new RegExp(String.raw`(${PRIVATE_KEY_HEADER.source})[\s\S]*?(?=-----END|$)`, 'g'),
]

/** A quick pass for anything that we store or print. */
export function redact(text: string): string {
  const unlabelled = LABELLED.reduce((rest, pattern) => rest.replace(pattern, `$1${HIDDEN}`), text)
  return unlabelled.replace(TOKEN, HIDDEN)
}
