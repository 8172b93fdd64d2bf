import { type Change, modeOf, nulFields, objectIdOf, parseRawHeader } from '../git/changes.js'
import { changedLines } from '../git/hunks.js'
import { findBlobs } from '../git/objects.js'
import { type GitPlace, gitBytes } from '../git/run.js'
import type { Finding, ScannedFile } from '../scan/finding.js'
import { countLines, plural } from '../text/words.js'

/** Bytes, over the old and new versions of every changed file. The largest files are left unread to keep within it. */
const READ_LIMIT = 8 * 1024 * 1024
/** Each line of a diff takes far more memory than a short one's text. A file that passes this is left unread too. */
const LINE_LIMIT = 500_000
// Each file left out is an argument to git.
const MOST_LEFT_OUT = 100
const SUBMODULE = '160000'

// With --text, an attribute in the change cannot make its own files look binary.
const PATCH = ['diff-tree', '-r', '-M', '-z', '--raw', '-p', '--text', '--no-ext-diff', '--no-textconv']

export interface PatchedFile extends ScannedFile {
  diff: string
}

export interface Patch {
  files: PatchedFile[]
  /** What no check can read, and why. */
  unread: Finding[]
}

export function unreadFinding(file: string, message: string): Finding {
  return { check: 'unread', severity: 'needs-person', file, line: 1, message }
}

const tooLarge = (file: string, limit: string): Finding =>
  unreadFinding(file, `The change is too large to be read whole: the limit is ${limit}.`)

export function readPatch(place: GitPlace, from: string, to: string, changes: readonly Change[]): Patch {
  const oversized = oversizedPaths(place, changes)
  const unread = oversized.slice(0, MOST_LEFT_OUT).map((path) => tooLarge(path, `${READ_LIMIT >> 20} MB`))
  if (oversized.length > MOST_LEFT_OUT) return { files: [], unread }
  const leftOut = oversized.map((path) => `:(top,exclude,literal)${path}`)
  const args = [...PATCH, '--ignore-submodules=none', from, to, '--', ...leftOut]
  const files: PatchedFile[] = []
  let linesLeft = LINE_LIMIT
  for (const file of parsePatch(gitBytes(place, args, { env: { GIT_LITERAL_PATHSPECS: undefined } }))) {
    const lines = countLines(file.diff)
    if (lines > linesLeft) {
      unread.push(tooLarge(file.path, plural(LINE_LIMIT, 'line')))
      continue
    }
    linesLeft -= lines
    const binary = file.diff.includes('\0')
    const diff = binary ? `${file.diff.slice(0, file.diff.indexOf('\n@@ '))}\n(not plain text)\n` : file.diff
    files.push({ ...file, ...changedLines(file.diff), binary, diff })
  }
  for (const { path, binary, deleted } of files) {
    if (binary && !deleted) unread.push(unreadFinding(path, 'This file is not plain text, so it cannot be reviewed.'))
  }
  for (const { path, to: content } of changes) {
    if (content && modeOf(content) === SUBMODULE) unread.push(unreadFinding(path, 'A submodule cannot be reviewed.'))
  }
  return { files, unread }
}

function oversizedPaths(place: GitPlace, changes: readonly Change[]): string[] {
  const ids = changes.flatMap(({ from, to }) => [from, to].flatMap((content) => (content ? objectIdOf(content) : [])))
  const sizes = new Map(findBlobs(place, ids).map((blob) => [blob?.id, blob?.size]))
  const sizeOf = (content: string | null): number => (content && sizes.get(objectIdOf(content))) || 0
  let total = 0
  return changes
    .map(({ path, from, to }) => ({ path, size: sizeOf(from) + sizeOf(to) }))
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => {
      total += size
      return total > READ_LIMIT
    })
    .map(({ path }) => path)
}

/** Paths come from the raw records, which need no unquoting. The patches follow them in the same order. */
function* parsePatch(output: Buffer): Generator<Omit<PatchedFile, 'added'>> {
  const recordsEnd = output.indexOf('\0\0') + 1
  const sections = output.toString('utf8', recordsEnd + 1).split(/(?<=\n)(?=diff --git )/)
  const fields = nulFields(output.subarray(0, recordsEnd))
  let next = 0
  for (const header of fields) {
    const { status } = parseRawHeader(header)
    const oldPath = fields.next().value ?? ''
    const path = status.startsWith('R') ? (fields.next().value ?? '') : oldPath
    // A file that becomes a link is shown as a deletion and an addition.
    const own = sections.slice(next, next + (status === 'T' ? 2 : 1))
    next += own.length
    yield { path, oldPath, deleted: status === 'D', diff: own.join('') }
  }
}
