import { redact } from '../../text/redact.js'
import { excerpt } from '../excerpt.js'

const TEXT_LIMIT = 200
const READ_LIMIT = 4_000

const THAT_IS = "(?:that|this|it)(?:'?s| is| was)(?: still| just| all| completely| totally| also)?"
const CORRECTIONS = [
  `\\b${THAT_IS} (?:wrong|incorrect|not (?:quite )?(?:right|correct|it$|what (?:i|we)|how (?:i|we|it)))`,
  "\\b(?:that|this) isn'?t (?:right|correct|what (?:i|we))",
  "\\byou(?:'re| are| were) (?:still )?(?:wrong|mistaken|not listening)",
  "\\byou(?: just|'ve| have)? (?:broke|broken|misunderstood|misread|ignored|forgot|got (?:it|that|this) wrong|made a mistake)",
  "\\byou (?:edited|changed|used|deleted) the wrong|\\bi (?:already |just )?told you|\\bi (?:didn'?t|did not|never) ask",
  '\\bnot what i (?:asked|meant|wanted|said)',
  "^(?:no|nope)[,!]+ *(?:no\\b|not\\b|don'?t (?:use|do|change|touch)|do not|stop|wrong|i (?:said|meant|asked)|use .+ (?:not|instead))",
  '^(?:still )?(?:wrong|incorrect)(?:$|[,:]| again| file| approach)|^(?:please )?(?:undo|revert) (?:that|what you)',
]
const CORRECTION = new RegExp(CORRECTIONS.join('|'))
/** "Tell me if that's wrong" corrects nobody, and "I don't think it's wrong" agrees. */
const SUPPOSING = /\b(?:if|whether|unless|when|where|why|in case|(?:don'?t|not) (?:think|saying|sure)) (?:you think )?$/

/** The user's own words: no pasted code, quoted lines or the middle of a long log. */
function spoken(prompt: string): string {
  const ends = prompt.length > 2 * READ_LIMIT ? `${prompt.slice(0, READ_LIMIT)}\n${prompt.slice(-READ_LIMIT)}` : prompt
  return ends.replace(/```[\s\S]*?(?:```|$)/g, '\n').replace(/^>.*/gm, '')
}

const plain = (text: string): string => text.toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, ' ').trim()

function corrects(sentence: string): boolean {
  const text = plain(sentence.replace(/`[^`]*`|"[^"]*"/g, ' ')).replace(/[.!]$/, '')
  const found = CORRECTION.exec(text)
  return found !== null && !SUPPOSING.test(text.slice(0, found.index))
}

const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?]) +|\n+/)

/** The sentence that corrects the agent and the next, which tends to say how. The rest of a prompt is never kept. */
export function findCorrection(prompt: string): string | undefined {
  const text = spoken(prompt)
  if (!sentencesOf(text).some(corrects)) return undefined
  const sentences = sentencesOf(redact(text))
  const index = sentences.findIndex(corrects)
  return index < 0 ? '' : excerpt(sentences.slice(index, index + 2).join(' '), TEXT_LIMIT)
}

/** Whether a prompt holds one of the phrases as whole words, whatever the case and spacing. */
export function saysAny(prompt: string, phrases: readonly string[]): boolean {
  const text = plain(spoken(prompt))
  return phrases.map(plain).some((phrase) => {
    for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1)) {
      if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + phrase.length))) return true
    }
    return false
  })
}

const MANY = 4
const TASK_VERB =
  '(?:add|build|create|implement|write|rewrite|refactor|migrate|port|convert|replace|remove|rename|update|upgrade|fix|move|split|extract|integrate|support|design|document|deploy|make|set up|wire)'
const LEAD_IN =
  '(?:(?:please|also|then|next|first|finally|now|can you|could you|(?:i|we) (?:need|want)(?: you)? to|after that) )*'

/** Whether a request asks for several pieces of work: in a list, in clauses of their own, or after one verb. */
export function hasManyParts(prompt: string): boolean {
  const text = spoken(prompt).toLowerCase()
  if (text.length < 50) return false
  const startsTask = new RegExp(`^\\s*(?:[-*•]|\\(?\\d+[.)])?\\s*${LEAD_IN}${TASK_VERB}\\s`)
  const clausesOf = (sentence: string): string[] => sentence.split(/[,;:] (?:and )?| and | then /)
  const sentences = sentencesOf(text).map(clausesOf)
  const tasks = sentences.flat().filter((clause) => startsTask.test(clause)).length
  const listed = text.match(/^[ \t]*(?:[-*•]|\d+[.)]) +\S/gm)?.length ?? 0
  const isLongOrder = (clauses: string[]): boolean =>
    startsTask.test(clauses[0] ?? '') && clauses.filter((clause) => clause.length < 60).length > MANY
  return tasks >= MANY || (tasks > 0 && listed >= MANY) || sentences.some(isLongOrder)
}

/** A request as it is kept until the next prompt, for "guardian plan this". */
export function taskIn(prompt: string): string {
  return excerpt(prompt, READ_LIMIT)
}
