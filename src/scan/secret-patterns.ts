import { PRIVATE_KEY_HEADER, TOKEN } from '../text/secret-shapes.js'

/** A stretch of text that holds a credential. One that is not `certain` may be an ordinary word. */
export interface SecretSpan {
  start: number
  end: number
  what: string
  certain: boolean
}

interface SecretPattern {
  what: string
  /** The last group that matched, or else the whole match, is the secret. */
  pattern: RegExp
  judge(value: string): 'certain' | 'possible' | undefined
}

const REFERENCE = /^(?:[$%<{[(*@#]|\.{0,2}\/|~\/|https?:\/\/)|\$[{(]|\{\{|\.\.\.|…/
const STAND_IN = /example|placeholder|change[_-]?me|redacted|dummy|fake|sample|^your|^test|x{4}|\*{3}|^(.)\1*$/i
const TYPE_OR_LABEL =
  /^(?:pass(?:word|wd)?|secret|token|string|number|boolean|unknown|required|optional|undefined|hidden|base64)$|^\w+\dArray$/i
const VERSION = /^[\^~]?\d+\.\d+\.\d+(?:-[a-z]+\.?\d*)?$/
const NAME_IN_CODE = /^[A-Za-z_]\w*(?:[?!]?\.[A-Za-z_]\w*)+$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/
const IDENTIFIER = /^_*[a-z]{2,}\d{0,3}(?:(?:[A-Z]|_[a-z])[a-z]+\d{0,3}){1,8}$/
const JOINED_WORDS = /^[a-z]{2,}\d{0,3}(?:[/-][a-z]+\d{0,3}){1,8}$/

const isLiteral = (value: string): boolean =>
  ![REFERENCE, STAND_IN, TYPE_OR_LABEL, VERSION, NAME_IN_CODE].some((pattern) => pattern.test(value))
const looksMadeUp = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value)
const looksRandom = (value: string): boolean => /[A-Z]/.test(value) && /[g-z]/.test(value) && /\d/.test(value)

const asPassword: SecretPattern['judge'] = (value) => {
  if (value.length < 6 || !isLiteral(value)) return undefined
  return looksMadeUp(value) ? 'certain' : 'possible'
}
const asKey: SecretPattern['judge'] = (value) => {
  if (value.length < 8 || !isLiteral(value) || /\s/.test(value)) return undefined
  if (looksMadeUp(value)) return value.length >= 16 ? 'certain' : 'possible'
  return /^[a-z]{20,}$/i.test(value) ? 'possible' : undefined
}
const asRandomKey: SecretPattern['judge'] = (value) =>
  /^[\w+/=-]{24,}$/.test(value) && looksRandom(value) && isLiteral(value) ? 'possible' : undefined
// With no quotes, a plain word is most often a variable or a type, and joined words may be the name of a resource.
const unquoted =
  (judge: SecretPattern['judge']): SecretPattern['judge'] =>
  (value) => {
    const judged = looksMadeUp(value) && !IDENTIFIER.test(value) ? judge(value) : undefined
    return judged && JOINED_WORDS.test(value) ? 'possible' : judged
  }

const PASSWORD = 'passw(?:or)?d|passphrase|[_.-]p(?:wd|ass)|;pwd'
const KEY = 'token|secret|credentials?|(?:api|access|private|secret|auth|signing|encryption|account)[ _-]?key'
/** Ends the label's quotes, brackets or Markdown emphasis, and leads to the value. */
const ASSIGNED = String.raw`\\?["'\x60]?(?:\]|\*\*)?(?:: ?str(?:ing)?)?[ \t]{0,20}(?::=|=>|:\*\*(?= )|[:=])[ \t]{0,20}`
const QUOTED = String.raw`\\?(?:"([^"\n]{1,500}?)\\?"|'([^'\n]{1,500})'|\x60([^\x60\n]{1,500})\x60)`
const BARE = String.raw`([^\s"'\x60,;&(){}[\]<>\\=][^\s"'\x60,;&(){}[\]<>\\]{0,500})(?![^\s"'\x60,;&)}\\])`
const labelled = (label: string, value: string): RegExp => new RegExp(`(?:${label})${ASSIGNED}${value}`, 'dgi')

// Every repeat is bounded or anchored, so matching stays linear.
const KNOWN_SHAPES: readonly SecretPattern[] = [
  {
    what: 'an access token',
    pattern: new RegExp(TOKEN.source, 'dg'),
    // A name such as `hf_hub_download_with_retry` has a token's prefix too.
    judge: (value) =>
      /x{8}/i.test(value) || /^(?:[a-z]{1,15}\d?[_-])+[a-z]{1,15}$/.test(value) ? undefined : 'certain',
  },
  {
    what: 'a private key',
    pattern: new RegExp(String.raw`${PRIVATE_KEY_HEADER.source}[\s\S]{0,12000}?(?=-----END|-----BEGIN|$)`, 'dg'),
    // Prose may name the header, and some way on a commit.
    judge: (value) => (/(?![\da-f]{40})[A-Za-z\d+/]{40}/.test(value.slice(0, 300)) ? 'certain' : undefined),
  },
]

const PATTERNS: readonly SecretPattern[] = [
  ...KNOWN_SHAPES,
  { what: 'a password in a URL', pattern: /:\/\/[^\s/:@]{0,200}:([^\s/]{1,500})@/dg, judge: asPassword },
  {
    what: 'an authorization header',
    pattern: /\b(?:Bearer|Basic|Authorization: [Tt]oken) ([\w.~+/=-]{16,})/dg,
    judge: asKey,
  },
  { what: 'a password', pattern: labelled(PASSWORD, QUOTED), judge: asPassword },
  { what: 'a password', pattern: labelled(PASSWORD, BARE), judge: unquoted(asPassword) },
  { what: 'a password', pattern: /(?:PASSW(?:OR)?D|_PASS)=([^\s"'`(;]{1,500})(?!\S)/dg, judge: asPassword },
  { what: 'a password', pattern: /(?:--password|\bpassword is) ["']?([^\s"']{1,500})/dgi, judge: unquoted(asPassword) },
  { what: 'a password', pattern: /<password>([^\s<]{1,500})</dgi, judge: asPassword },
  {
    what: 'a password',
    pattern: /\bcurl [^\n|;&]{0,200}?(?<= )(?:-u|--user) ?[^\s:]{1,200}:(\S+)/dg,
    judge: asPassword,
  },
  { what: 'a password', pattern: /\b(?:mysql|mariadb)\w{0,10} [^\n|;&]{0,200}?(?<= )-p(\S+)/dg, judge: asPassword },
  { what: 'a key or token', pattern: labelled(KEY, QUOTED), judge: asKey },
  { what: 'a key or token', pattern: labelled(KEY, BARE), judge: unquoted(asKey) },
  { what: 'a key or token', pattern: /--(?:token|secret|api-key) ["']?([^\s"']{1,500})/dg, judge: unquoted(asKey) },
  {
    what: 'a key or token',
    pattern: /(?:_KEY\b|_TOKEN\b|\b(?:key|token|secret) is)["'\x60\] :=]{1,8}([\w+/=-]{24,})/dg,
    judge: unquoted(asRandomKey),
  },
  {
    // A diff can show the middle of a key without the line that names it.
    what: 'a line of a key',
    pattern: /^(?:[ \d]{0,8}[ +|:\t-]{1,8})?([A-Za-z\d+/]{64,76})\r?$/dgm,
    judge: (value) => (looksRandom(value) ? 'possible' : undefined),
  },
]

/** The credentials that secretlint's rules miss. */
export const matchSecretPatterns = (text: string): SecretSpan[] => matchPatterns(PATTERNS, text)

/** Only private keys, and tokens of a well-known shape. */
export const matchKnownShapes = (text: string): SecretSpan[] => matchPatterns(KNOWN_SHAPES, text)

function matchPatterns(patterns: readonly SecretPattern[], text: string): SecretSpan[] {
  const spans: SecretSpan[] = []
  for (const { what, pattern, judge } of patterns) {
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0]
      const judged = judge(text.slice(start, end))
      if (judged) spans.push({ start, end, what, certain: judged === 'certain' })
    }
  }
  return spans
}
