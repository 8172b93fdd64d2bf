import { matchSecretPatterns } from '../../scan/secret-patterns.js'

const EXAMPLES = ['example', 'sample', 'template', 'tmpl', 'tpl', 'dist', 'schema']
const EXAMPLE_NAME = new RegExp(`(?:^|[._-])(?:${EXAMPLES.join('|')})s?(?:[._-]|$)`)

/** They cover every path that `isEnvFile` holds for. */
export const ENV_PATHSPECS = [
  ...['*.env', '.env.*', '.envrc'].map((glob) => `:(top,glob)**/${glob}`),
  ...EXAMPLES.map((word) => `:(top,glob,exclude)**/*.${word}`),
]

export function isEnvFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1)
  return /\.env$|^\.env(?:\.|rc$)/.test(name) && !EXAMPLE_NAME.test(name)
}

const SETTING = /^[ \t]*(?:export +)?(\w{1,100}) *= *["']?([^\s"'#]+)/d
const SECRET_NAME =
  /(?:PASS(?:WORD|WD|PHRASE)|(?:^|_)(?:PASS|PWD)|SECRET|TOKEN|CREDENTIALS?|KEY_BASE|(?:API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER|AUTH)_?KEY)$/i
/** As in SORT_KEY and BYPASS, so the value must look like a credential too. */
const VAGUE_NAME = /(?:KEY|PASS|PWD|DSN)$/i
const PUBLIC_NAME = /^(?!.*(?:SECRET|PRIVATE|PASS)).*(?:PUBLIC|PUBLISHABLE)/i
const REFERENCE = /^(?:[$<{[%*]|(?:\.+|~|\/[a-z]+|\/Users)\/|\.\.\.|op:|encrypted:|[\w.]+\(|process\.env)/
const STOCK_VALUE =
  /^(?:true|false|null|none|\d{1,5}|x+|password|secret|postgres|root|admin|guest|(?:test|replace|insert|my[_-])[a-z_-]*\d{0,4})$/i

interface Span {
  start: number
  end: number
}

/** The values in a .env file that their name or their form shows to be credentials. */
export function credentialsIn(text: string): Span[] {
  return [...text.matchAll(/.+/g)].flatMap(({ 0: line, index }) =>
    credentialsInLine(line).map(({ start, end }) => ({ start: index + start, end: index + end })),
  )
}

function credentialsInLine(line: string): Span[] {
  const setting = SETTING.exec(line)
  const [, name = '', value = ''] = setting ?? []
  if (PUBLIC_NAME.test(name)) return []
  const [start = 0, end = 0] = setting?.indices?.[2] ?? []
  const isNamed = SECRET_NAME.test(name) || (VAGUE_NAME.test(name) && /^(?=.{8}).*\d|[A-Za-z]{20}/.test(value))
  return [...(isNamed ? [{ start, end }] : []), ...matchSecretPatterns(line).filter(({ certain }) => certain)].filter(
    (span) => ![REFERENCE, STOCK_VALUE].some((harmless) => harmless.test(line.slice(span.start, span.end))),
  )
}
