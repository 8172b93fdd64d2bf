import { countLines } from '../text/words.js'
import { type Change, type Content, nulFields, objectIdOf, parseRawHeader, RAW_DIFF } from './changes.js'
import { readBlobs } from './objects.js'
import type { GitPlace } from './run.js'
import { gitBytes } from './run.js'

// Past this many files on each side, git pairs only identical files and those that keep their name.
const RENAME_CANDIDATES = 2_000

/** A file that is deleted (`to` is null), or that ends up `lines` shorter. */
export interface Deletion extends Change {
  lines: number
}

/** What a change takes away. Moving a file or rewriting its lines takes nothing. */
export function lossesBetween(place: GitPlace, from: string, to: string): Deletion[] {
  const args = [...RAW_DIFF, '--numstat', '-M', `-l${RENAME_CANDIDATES}`, '--diff-filter=DMRT', from, to]
  const fields = nulFields(gitBytes(place, args))
  const next = (): string => fields.next().value ?? ''
  // All the raw entries come first, then one count for each in the same order.
  const entries: Deletion[] = []
  const uncounted: Deletion[] = []
  let counted = 0
  for (const field of fields) {
    if (field.startsWith(':')) {
      const { from, to, status } = parseRawHeader(field)
      entries.push({ path: next(), from, to, lines: 0 })
      if (status.startsWith('R')) next()
      continue
    }
    const [added, removed] = field.split('\t', 2)
    // A rename's two paths are fields of their own.
    if (field === `${added}\t${removed}\t`) {
      next()
      next()
    }
    const entry = entries[counted++]
    if (entry && added === '-') uncounted.push(entry)
    else if (entry) entry.lines = Math.max(0, Number(removed) - Number(added))
  }
  countByContent(place, uncounted)
  return withoutMovedContent(
    place,
    from,
    to,
    entries.filter((entry) => entry.to === null || entry.lines > 0),
  )
}

// Git counts no lines in a file that .gitattributes calls binary, and one commit could add that line as well.
function countByContent(place: GitPlace, entries: readonly Deletion[]): void {
  const lines = countBlobLines(
    place,
    entries.flatMap(({ from, to }) => [from, to].flatMap((content) => (content ? objectIdOf(content) : []))),
  )
  for (const entry of entries) {
    const [before = 0, after = 0] = [entry.from, entry.to].map((content) =>
      content ? lines.get(objectIdOf(content)) : 0,
    )
    entry.lines = Math.max(0, before - after)
  }
}

// Git sees no rename where a new file takes the old one's name, as when a log is rotated.
function withoutMovedContent(place: GitPlace, from: string, to: string, losses: Deletion[]): Deletion[] {
  const stayed = new Set(losses.flatMap((loss) => (loss.to && loss.from) || []))
  if (stayed.size === 0) return losses
  const moved = new Set<Content>()
  for (const field of nulFields(gitBytes(place, [...RAW_DIFF, '--no-renames', '--diff-filter=AM', from, to]))) {
    const arrived = field.startsWith(':') && parseRawHeader(field).to
    if (arrived && stayed.has(arrived)) moved.add(arrived)
  }
  return losses.filter((loss) => !moved.has(loss.from))
}

export interface RoughSize {
  /** No fewer than the commit deletes. */
  files: number
  lines: number
}

/** One quick pass over many commits, each against one parent, to find the few that are worth counting exactly. */
export function roughSizes(place: GitPlace, parents: ReadonlyMap<string, string>): Map<string, RoughSize> {
  const args = [
    'diff-tree',
    '-r',
    '--no-renames',
    '--ignore-submodules=none',
    '--diff-filter=DMT',
    '--numstat',
    '--stdin',
  ]
  const input = [...parents].map(([commit, parent]) => `${commit} ${parent}\n`).join('')
  const output = gitBytes(place, args, { input }).toString('latin1')
  const sizes = new Map<string, RoughSize>()
  let size: RoughSize = { files: 0, lines: 0 }
  for (const [, commit, removed] of output.matchAll(/^(?:([\da-f]+)$|\S+\t(\S+)\t)/gm)) {
    if (commit) {
      size = { files: 0, lines: 0 }
      sizes.set(commit, size)
    } else {
      size.files++
      size.lines += removed === '-' ? Number.POSITIVE_INFINITY : Number(removed)
    }
  }
  return sizes
}

// As far as git looks for a NUL.
const BYTES_SNIFFED = 8_000

/** The lines of each blob that is text, going by its content alone. */
function countBlobLines(place: GitPlace, ids: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const [id, content] of readBlobs(place, ids))
    if (!content.subarray(0, BYTES_SNIFFED).includes(0)) counts.set(id, countLines(content))
  return counts
}
