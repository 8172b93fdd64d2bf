import { matchKnownShapes } from '../../scan/secret-patterns.js'
import { credentialsIn, isEnvFile } from './env-file.js'

export interface Secret {
  line: number
  what: string
  /** Only ever compared. It is never shown or logged. */
  value: string
}

const STAND_IN = /example|placeholder|change[_-]?me|redacted|dummy|sample|x{5}|(?:^|[_.-])(?:your|fake|here|todo)/i
// The subject of the sample that every page on JSON web tokens shows.
const SAMPLE_JWT = '.eyJzdWIiOiIxMjM0NTY3ODkw'
const WORD = /^(?=.{0,24}$)(?:[a-z]*(?:[A-Z][a-z]{2,})*\d{0,4}|[A-Z]{1,12})$/

/** Whether its longest stretch mostly repeats or counts up, as in 0000 and abcdef123456. */
function isMadeUp(value: string): boolean {
  const stretch = value.split(/[^A-Za-z\d]+/).reduce((best, next) => (next.length > best.length ? next : best))
  const jumps = [...stretch].filter((_, at) => ![0, 1].includes(stretch.charCodeAt(at) - stretch.charCodeAt(at - 1)))
  return jumps.length < stretch.length / 3
}

function isPlaceholder(value: string): boolean {
  if (isMadeUp(value)) return true
  // A key's body is long enough to spell any short word by chance.
  if (value.startsWith('-----')) return /\.\.\.|\xe2\x80\xa6/.test(value.slice(0, 300))
  return STAND_IN.test(value) || value.includes(SAMPLE_JWT) || value.split(/[_.-]/).every((part) => WORD.test(part))
}

/** The private keys and well-known tokens in a file, and in a .env file any credential. */
export function secretsIn(path: string, content: Buffer): Secret[] {
  // Without NULs, UTF-16 reads as text.
  const text = content.toString('latin1').replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0/g, '')
  const shaped = matchKnownShapes(text)
  const spans = shaped.filter(({ start, end }) => !isPlaceholder(text.slice(start, end)))
  for (const { start, end } of isEnvFile(path) ? credentialsIn(text) : []) {
    if (!STAND_IN.test(text.slice(start, end)) && !shaped.some((span) => span.start === start))
      spans.push({ start, end, what: 'a credential in a .env file', certain: true })
  }
  let line = 1
  let counted = 0
  return spans
    .sort((one, other) => one.start - other.start)
    .map(({ start, end, what }) => {
      for (; counted < start; counted++) if (text[counted] === '\n') line++
      return { line, what, value: text.slice(start, end).replace(/\s/g, '') }
    })
}
