// Tells editing from destroying. Words are compared, so that a formatter changes nothing and a rename little.

/** Work is destroyed when no more than this share of it is left, */
const SHARE_LEFT = 0.5
/** or when at least this much of it went with nothing in its place. */
const CUT = { share: 0.25, words: 10 }
const SHARE_MOVED = 0.8
const BLOCK = 256
/** Counting every word of a longer text would take seconds, so samples of it are looked for. */
const LONG_TEXT = { bytes: 2 ** 19, samples: 40, sampleLength: 40 }
const ARRIVED_BYTES = 2 * 2 ** 20

type Counts = Map<string, number>

const isBinary = (content: Buffer): boolean => content.subarray(0, 8_000).includes(0)
const isLongText = (content: Buffer): boolean => content.length > LONG_TEXT.bytes && !isBinary(content)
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

function unspaced(content: Buffer = Buffer.alloc(0)): Buffer {
  const kept = Buffer.allocUnsafe(content.length)
  let length = 0
  for (let at = 0; at < content.length; at++) if ((content[at] as number) > 0x20) kept[length++] = content[at] as number
  return kept.subarray(0, length)
}

function splitterFor(content: Buffer): (content: Buffer | undefined) => Counts {
  return isBinary(content) ? blocksOf : wordsOf
}

/** Whether so little went that it is no loss, whatever part of the file a commit holds. Most edits end here. */
export function isHarmless(before: Buffer, after: Buffer, isTargeted: boolean): boolean {
  if (after.subarray(0, before.length).equals(before)) return true
  if (isLongText(before)) return false
  const piecesOf = splitterFor(before)
  const pieces = piecesOf(before)
  const removed = sizeOf(without(pieces, piecesOf(after)))
  return pieces.size > 0 && after.length > 0 && removed < (isTargeted ? CUT.words : 1)
}

export interface Rewrite {
  /** What a commit holds of the file. The work is what `before` adds to it. */
  base: Buffer | undefined
  before: Buffer
  after: Buffer | undefined
}

/** `isTargeted` is for an edit tool, which names the very text that it replaces. */
export function isDestroyed({ base, before, after }: Rewrite, isTargeted = false): boolean {
  if (isLongText(before)) return isLongTextDestroyed({ base, before, after }, isTargeted)
  const piecesOf = splitterFor(before)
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

function isLongTextDestroyed({ base, before, after }: Rewrite, isTargeted: boolean): boolean {
  const [committed, old, present] = [unspaced(base), unspaced(before), unspaced(after)]
  if (present.length < old.length * (1 - CUT.share)) return true
  if (isTargeted) return false
  if (base && present.equals(committed)) return !old.equals(committed)
  const samples = Array.from({ length: LONG_TEXT.samples }, (_, number) => {
    const at = Math.floor((before.length * number) / LONG_TEXT.samples)
    const near = before.toString('latin1', at, at + 4 * LONG_TEXT.sampleLength).split('\n')
    return unspaced(Buffer.from(near.slice(1, -1).find(Boolean) ?? near[0] ?? '', 'latin1')).subarray(
      0,
      LONG_TEXT.sampleLength,
    )
  })
  const added = samples.filter((sample) => !committed.includes(sample))
  const work = added.length > 0 ? added : samples
  return work.filter((sample) => present.includes(sample)).length <= work.length * SHARE_LEFT
}

/** A verdict that counts nothing: the file went back to its commit, or is much shorter. */
export function isPlainlyDestroyed({ base, before, after }: Rewrite): boolean {
  return Boolean(base && after?.equals(base)) || (after?.length ?? 0) < before.length * (1 - CUT.share)
}

const linesAdded = (before: Buffer | undefined, after: Buffer | undefined): string[] => [
  ...without(linesOf(after), linesOf(before)).keys(),
]

/** The lines that a step has added, and to which paths. */
export class ArrivedLines {
  private readonly places = new Map<string, string[]>()
  private bytesLeft = ARRIVED_BYTES

  add(path: string, before: Buffer | undefined, after: Buffer | undefined): void {
    if (!after || after.length > this.bytesLeft) return
    this.bytesLeft -= after.length
    for (const line of linesAdded(before, after)) if (!this.places.get(line)?.push(path)) this.places.set(line, [path])
  }

  /** The paths that took in the work's lines, if between them they took nearly all. */
  placesThatTook({ base, before }: Rewrite): string[] {
    if (this.places.size === 0 || before.length > ARRIVED_BYTES) return []
    const work = linesAdded(base, before)
    const moved = work.filter((line) => this.places.has(line))
    if (moved.length < work.length * SHARE_MOVED) return []
    return [...new Set(moved.flatMap((line) => this.places.get(line) ?? []))]
  }
}
