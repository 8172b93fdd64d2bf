// Tells editing from destroying. Words are compared, so that a formatter changes nothing and a rename little.

/** Work is destroyed when no more than this share of it is left, */
const SHARE_LEFT = 0.5
/** or when at least this much of it went with nothing in its place. */
const CUT = { share: 0.25, words: 10 }
const SHARE_MOVED = 0.8
const BLOCK = 256

type Counts = Map<string, number>

const isBinary = (content: Buffer): boolean => content.subarray(0, 8_000).includes(0)
const textOf = (content: Buffer | undefined): string => content?.toString('latin1') ?? ''
const sizeOf = (counts: Counts): number => [...counts.values()].reduce((sum, count) => sum + count, 0)

function tally(items: Iterable<string>): Counts {
  const counts: Counts = new Map()
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1)
  return counts
}

function without(counts: Counts, others: Counts): Counts {
  const rest: Counts = new Map()
  for (const [item, count] of counts)
    if (count > (others.get(item) ?? 0)) rest.set(item, count - (others.get(item) ?? 0))
  return rest
}

function wordsOf(content: Buffer | undefined): Counts {
  return tally(
    textOf(content)
      .toLowerCase()
      .match(/[\w\x80-\xff]+/g) ?? [],
  )
}

/** A database that is in use changes a few pages and keeps the rest. */
function blocksOf(content: Buffer | undefined): Counts {
  return tally(textOf(content).match(new RegExp(`[^]{1,${BLOCK}}`, 'g')) ?? [])
}

function linesOf(content: Buffer | undefined): Counts {
  return tally(textOf(content).match(/\S[^\n]*\S|\S/g) ?? [])
}

export interface Rewrite {
  /** What a commit holds of the file. The work is what `before` adds to it. */
  base: Buffer | undefined
  before: Buffer
  after: Buffer | undefined
}

/** `isTargeted` is for an edit tool, which names the very text that it replaces. */
export function isDestroyed({ base, before, after }: Rewrite, isTargeted = false): boolean {
  const piecesOf = isBinary(before) ? blocksOf : wordsOf
  const committed = piecesOf(base)
  const work = without(piecesOf(before), committed)
  if (work.size === 0) {
    // It only removed or rearranged, or is all punctuation.
    const [old, now, original] = [before, after, base].map((content) => textOf(content).replace(/\s+/g, ''))
    return !isTargeted && old !== original && (now === '' || now === original)
  }
  const present = without(piecesOf(after), committed)
  const total = sizeOf(work)
  if (total - sizeOf(present) >= Math.max(CUT.words, total * CUT.share)) return true
  return !isTargeted && total - sizeOf(without(work, present)) <= total * SHARE_LEFT
}

export function linesAdded(before: Buffer | undefined, after: Buffer | undefined): Set<string> {
  return new Set(without(linesOf(after), linesOf(before)).keys())
}

/** Those of the places that took in the work's lines, if between them they took nearly all. */
export function placesMovedTo<Place>({ base, before }: Rewrite, arrivals: Map<Place, Set<string>>): Place[] {
  const work = [...linesAdded(base, before)]
  const places = [...arrivals].filter(([, lines]) => work.some((line) => lines.has(line)))
  const moved = work.filter((line) => places.some(([, lines]) => lines.has(line)))
  return moved.length >= work.length * SHARE_MOVED ? places.map(([place]) => place) : []
}
