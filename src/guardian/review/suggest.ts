import * as v from 'valibot'
import type { ModelFailure } from '../../model/ask.js'
import type { Finding } from '../../scan/finding.js'
import { scanFiles } from '../../scan/scan.js'
import { excerpt } from '../excerpt.js'
import type { Guardian } from '../memory.js'
import { categoryName, ENTRY_TEXT_LIMIT } from '../oracle/entries.js'
import { isSecretFinding, type Suggestion } from '../oracle/judge.js'
import type { Code, LeftOut } from './code.js'
import { consult, type Material, sendable } from './request.js'

const MODEL_SUGGESTION_LIMIT = 20
const LOCAL_SUGGESTION_LIMIT = 50
export const USUAL_FOCUS = 'Bugs, security and error handling.'

const INSTRUCTIONS = `You review code for its author. Each line starts with its number; + marks a new line and - a removed one.
Where lines are marked, review those and read the rest as context. Attend to the focus, and keep to the repository's patterns and the user's corrections: never propose an anti-pattern.
Give at most 8 suggestions, the most important first, and only ones that you would stand behind. Good code gets an empty list.
Word each as one or two sentences that start with what to do, then say why.
Your confidence is the probability that the author, having checked, will want the change: about 0.95 for a defect that you can point to, about 0.5 for taste or a guess about code that you cannot see. Those above 0.7 may be accepted unread.
Do not bring back a rejected suggestion while the user's reason holds. Judging by meaning and not by words, set "contradicts" to the id of a pattern that a suggestion would break, and "repeats" to the id of an anti-pattern that it proposes or of a rejection that it asks for again. Advice that upholds a pattern, or warns against an anti-pattern, gets null for both.`

// Servers that ignore the schema leave fields out, and the advice is still worth having.
const entryId = v.fallback(v.nullable(v.string()), null)

const answerSchema = v.object({
  suggestions: v.array(
    v.object({
      text: v.string(),
      category: v.pipe(
        v.string(),
        v.description('One of: bug, security, error-handling, performance, design, testing, style, documentation'),
      ),
      file: v.string(),
      line: v.optional(v.nullable(v.number()), null),
      confidence: v.fallback(v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1))), undefined),
      contradicts: entryId,
      repeats: entryId,
    }),
  ),
})

export interface Suggested {
  suggestions: Suggestion[]
  /** Why no model read the code, if none did. */
  modelFailure: ModelFailure | undefined
  heldBack: LeftOut[]
}

const LOCAL_ADVICE: Record<string, { category: string; advice: string }> = {
  secret: { category: 'security', advice: 'Read it from the environment.' },
  'personal-data': { category: 'privacy', advice: 'Put made-up data in its place.' },
}

function fromFinding({ check, severity, message, file, line }: Finding): Suggestion {
  const { category, advice } = LOCAL_ADVICE[check] ?? { category: 'testing', advice: 'Check that this is meant.' }
  return {
    text: `${message} ${advice}`,
    category,
    file,
    line,
    source: 'local',
    confidence: severity === 'blocking' ? 0.95 : 0.6,
  }
}

/** For a model that states no confidence. It was asked to put the most important first. */
const confidenceByRank = (rank: number): number => Math.max(50, 80 - 5 * rank) / 100

/** A model may give the kind or the text along with the id. */
const idIn = (named: string | null): string | undefined => named?.match(/\b[\da-f]{8}\b/)?.[0]

/** What the local checks and the model make of some code. */
export async function findSuggestions(
  guardian: Guardian,
  code: readonly Code[],
  request: Omit<Material, 'code'>,
): Promise<Suggested> {
  const local = (await scanFiles(code))
    .map(fromFinding)
    .sort((one, other) => Number(isSecretFinding(other)) - Number(isSecretFinding(one)))
    .slice(0, LOCAL_SUGGESTION_LIMIT)
  const { sent, heldBack } = sendable(code)
  if (sent.length === 0) return { suggestions: local, modelFailure: undefined, heldBack }
  const reply = await consult(guardian, INSTRUCTIONS, { code: sent, ...request }, answerSchema)
  if (!reply.ok) return { suggestions: local, modelFailure: reply, heldBack: [] }
  const fromModel = reply.answer.suggestions.slice(0, MODEL_SUGGESTION_LIMIT).map(
    ({ text, category, file, line, confidence, contradicts, repeats }, rank): Suggestion => ({
      text: excerpt(text, ENTRY_TEXT_LIMIT),
      category: categoryName(category),
      file: sent.find(({ path }) => path === file || path.endsWith(`/${file}`))?.path ?? excerpt(file, 200),
      line: line !== null && Number.isSafeInteger(line) && line > 0 ? line : null,
      source: 'model',
      confidence: confidence ?? confidenceByRank(rank),
      contradicts: idIn(contradicts),
      repeats: idIn(repeats),
    }),
  )
  return { suggestions: [...local, ...fromModel.filter(({ text }) => text)], modelFailure: undefined, heldBack }
}
