import { join } from 'node:path'
import * as v from 'valibot'
import type { ModelAnswer } from '../../model/ask.js'
import { redactSecrets } from '../../scan/secrets.js'
import type { Guardian } from '../memory.js'
import { pathInWorkTree } from '../paths.js'
import { type Code, readCode } from './code.js'
import { placeOf } from './describe.js'
import { consult, sendable } from './request.js'
import type { ReviewedSuggestion } from './reviews.js'

const LINES_AROUND = 20

const INSTRUCTIONS = `A review made the suggestion given as the focus, and the code's author wants to discuss it.
In a short paragraph, say why it matters here, what the change would look like and when it could be left alone. Answer the author's question if there is one. If the suggestion is mistaken, say so.`

/** `reviewed` are the files of its review: a model may have named any path, and only those are read. */
export async function discuss(
  guardian: Guardian,
  suggestion: ReviewedSuggestion,
  reviewed: readonly string[],
  question: string,
): Promise<ModelAnswer<{ explanation: string }>> {
  const focus = `Suggestion for ${placeOf(suggestion)}: ${suggestion.text}${question && `\nQuestion: ${question}`}`
  const code = reviewed.includes(suggestion.file) ? await codeAround(guardian, suggestion) : []
  return consult(guardian, INSTRUCTIONS, { code: sendable(code).sent, focus }, v.object({ explanation: v.string() }))
}

async function codeAround({ repository }: Guardian, { file, line }: ReviewedSuggestion): Promise<Code[]> {
  const code = pathInWorkTree(repository, join(repository.cwd, file)) === file && readCode(repository, file, ' ')
  if (!code || 'why' in code) return []
  // Redacted before it is cut, while each secret still has what marks it as one.
  const lines = (await redactSecrets(code.listing)).split('\n')
  const middle = line ?? 1
  return [{ ...code, listing: lines.slice(Math.max(0, middle - 1 - LINES_AROUND), middle + LINES_AROUND).join('\n') }]
}
