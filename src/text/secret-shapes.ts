// The credentials that their own shape gives away, for scanning and for redaction alike.

/**
 * How each kind of token starts, and what follows. A start is also a POSIX extended expression, for git to search by,
 * and at least 16 of `[\w-]` follow it. Every repeat is bounded or anchored, so matching stays linear.
 */
const TOKENS: readonly [start: RegExp, rest: RegExp][] = [
  [/gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|sk-/, /[\w-]{20,}/],
  [/[sr]k_live_|[sr]k_test_/, /\w{16,}/],
  [/xox[abeprs]-|xapp-[0-9]-/, /[\w-]{16,}/],
  [/AKIA|ASIA/, /[0-9A-Z]{16}\b/],
  [/AIza/, /[\w-]{35}/],
  [/GOCSPX-|whsec_|dop_v1_|hvs\.|ya29\.|[0-9]{8,10}:AA/, /[\w-]{24,}/],
  [/shp[acps][ast]_|lin_api_|gsk_|ops_ey|AGE-SECRET-KEY-1/, /[A-Za-z\d]{32,}/],
  [/SG\./, /[\w-]{22}\.[\w-]{43}/],
  [/slack\.com\/services\/T[0-9A-Z]+\/B[0-9A-Z]+\//, /[A-Za-z\d]{24}/],
  [/eyJ/, /(?<!-eyJ)[\w-]{16,}\.[\w-]{8,}\.[\w-]{8,}/],
]

// In JSON and in code, a token can follow an escaped line end.
export const TOKEN = new RegExp(
  `(?:\\b|(?<=\\\\[nrt]))(?:${TOKENS.map(([start, rest]) => `(?:${start.source})${rest.source}`).join('|')})`,
  'g',
)

export const PRIVATE_KEY_HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/

/** For `git diff -G`, or grep over a patch: holds for each line with a token or a key's header, for the start of a key's body, and for a long word in UTF-16. */
export function secretLineHint(): string {
  const starts = TOKENS.map(([start]) => start.source.replaceAll('\\/', '/')).join('|')
  // A key that replaces another leaves the header as it was, and in OpenSSH's format the next line too.
  const keyBody = '^[ +-]*(MI[GHI]|MHcC|MC4C|QyNTUx|NhAAAA|1zaGEy)'
  const utf16 = '([[:cntrl:]][A-Za-z0-9_-]){16}'
  return `((^|[^A-Za-z0-9_]|\\\\[nrt])(${starts}))[A-Za-z0-9_-]{16}|${keyBody}[A-Za-z0-9+/]{8}|PRIVATE KEY[A-Z ]*-----|${utf16}`
}
