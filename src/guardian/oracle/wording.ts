import { wordsOf } from '../paths.js'

// Shared words find entries, for a search or a request. They never decide what two sentences mean.

export type Terms = ReadonlySet<string>

const FILLER = new Set(
  `a an the this that these those it its is are be been was were to of in on at by for from with into as and or but so if
  then than when where which here there we you i our your all any each every some always please should must can could
  would will may might do does has have had use using used prefer consider try make add switch keep ensure also just more
  only rather instead code line s t not no never don`.split(/\s+/),
)

/** Enough that "validates", "validated" and "validation" meet. */
function stem(word: string): string {
  const singular = word.replace(/ies$/, 'y').replace(/(?<=\w{2}[^s])s$/, '')
  return singular.replace(/(?<=\w{3})(?:ing|ion|ed|e)$/, '').replace(/(?<=\w\w)(\w)\1$/, '$1')
}

/** In the order of the text. */
export function termsOf(text: string): Set<string> {
  return new Set(wordsOf(text.replace(/\blines? \d+/gi, '')).flatMap((word) => (FILLER.has(word) ? [] : stem(word))))
}

/** The share of `wanted` that is among the terms. */
export function coverage(terms: Terms, wanted: Terms): number {
  return [...wanted].filter((term) => terms.has(term)).length / (wanted.size || 1)
}

/** The same sentence, whatever its case, spacing and last full stop. */
export function isSameText(one: string, other: string): boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/\s+|[.!]\s*$/g, '')
  return plain(one) === plain(other)
}
