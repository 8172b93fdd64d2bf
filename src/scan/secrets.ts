import { HIDDEN } from '../text/redact.js'
import type { Finding, ScannedFile } from './finding.js'
import { matchSecretPatterns, type SecretSpan } from './secret-patterns.js'

async function findSpans(text: string): Promise<SecretSpan[]> {
  const { matchSecretlint } = await import('./secretlint.js')
  return [...(await matchSecretlint(text)), ...matchSecretPatterns(text)].sort((a, b) => a.start - b.start)
}

/** One finding for each added line on which a secret starts. */
export async function findSecrets(files: readonly ScannedFile[]): Promise<Finding[]> {
  // One pass over everything, since each call to secretlint has a cost of its own. Without NULs, UTF-16 reads as text.
  const lines = files.flatMap(({ path, added }) =>
    added.map(({ number, text }) => ({ file: path, line: number, text: text.replaceAll('\0', '') })),
  )
  if (lines.length === 0) return []
  const found = new Map<number, Finding>()
  let index = -1
  let nextLineStart = 0
  for (const { start, what, certain } of await findSpans(lines.map(({ text }) => text).join('\n'))) {
    while (nextLineStart <= start) nextLineStart += (lines[++index]?.text.length ?? 0) + 1
    const place = lines[index]
    if (!place || found.get(index)?.severity === 'blocking') continue
    const severity = certain ? 'blocking' : 'needs-person'
    const message = certain ? `This holds ${what}.` : `This may hold ${what}.`
    found.set(index, { check: 'secret', severity, file: place.file, line: place.line, message })
  }
  return [...found.values()]
}

/**
 * Hides what `findSecrets` reports and no more, since a model cannot judge what is kept from it.
 * Line numbers are unchanged.
 */
export async function redactSecrets(text: string, { keepUncertain = false } = {}): Promise<string> {
  let result = ''
  let done = 0
  for (const { start, end, certain } of await findSpans(text)) {
    if (end <= done || (keepUncertain && !certain)) continue
    const from = Math.max(start, done)
    result += text.slice(done, from) + text.slice(from, end).replace(/[^\n]+/g, HIDDEN)
    done = end
  }
  return result + text.slice(done)
}
