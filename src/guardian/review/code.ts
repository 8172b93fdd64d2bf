import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { changedLines, hunkLines } from '../../git/hunks.js'
import type { Repository } from '../../git/repository.js'
import { gitBytes } from '../../git/run.js'
import type { ScannedFile } from '../../scan/finding.js'
import { wholeFile } from '../../scan/scan.js'
import { decodeText } from '../../text/decode.js'
import { plural } from '../../text/words.js'

const FILE_SIZE_LIMIT = 1024 * 1024
const CONTEXT_LINES = 5

/** One file's part in a review. */
export interface Code extends ScannedFile {
  /** What a model would read: numbered lines, marked + or - where they changed. */
  listing: string
}

export interface LeftOut {
  path: string
  why: string
}

const listed = (number: number | '', mark: string, text: string): string =>
  `${String(number).padStart(5)} ${mark}${text}`

/** Why a file in the work tree cannot be read for review. Links are never followed: they could lead anywhere. */
function obstacle(repository: Repository, path: string): string | undefined {
  const facts = lstatSync(join(repository.cwd, path), { throwIfNoEntry: false })
  if (facts && !facts.isFile()) return 'it is not a plain file'
  if (facts && facts.size > FILE_SIZE_LIMIT) return `it is larger than ${plural(FILE_SIZE_LIMIT, 'byte')}`
  return undefined
}

/** A whole file. */
export function readCode(repository: Repository, path: string, mark: '+' | ' '): Code | LeftOut {
  let text: string
  try {
    const why = obstacle(repository, path)
    if (why) return { path, why }
    text = decodeText(readFileSync(join(repository.cwd, path)))
  } catch (error) {
    return { path, why: `it cannot be read (${(error as NodeJS.ErrnoException).code})` }
  }
  if (text.includes('\0')) return { path, why: 'it is not text' }
  return wholeCode(path, text, mark)
}

export function wholeCode(path: string, text: string, mark: '+' | ' '): Code {
  const file = wholeFile(path, text.replace(/\r?\n$/, ''))
  return { ...file, listing: file.added.map(({ number, text: line }) => listed(number, mark, line)).join('\n') }
}

/** What the work tree has changed in a tracked file since `base`, with a few lines around it. */
export function readChange(repository: Repository, base: string, path: string): Code | LeftOut {
  const why = obstacle(repository, path)
  if (why) return { path, why }
  const options = ['-p', `-U${CONTEXT_LINES}`, '--no-ext-diff', '--no-textconv', '--no-color', '--no-renames']
  const patch = gitBytes(repository, ['diff-index', ...options, base, '--', `:(literal)${path}`]).toString()
  const start = patch.search(/^@@ /m)
  if (start < 0) return { path, why: /^Binary files /m.test(patch) ? 'it is not text' : 'no line of it has changed' }
  const deleted = /^deleted file mode/m.test(patch.slice(0, start))
  return { path, deleted, ...changedLines(patch), listing: deleted ? '(This file was deleted.)' : listingOf(patch) }
}

function listingOf(patch: string): string {
  const [, ...lines] = hunkLines(patch)
  return lines
    .map(({ mark, number, text }) => (mark === '@' ? '  ...' : listed(mark === '-' ? '' : number, mark, text)))
    .join('\n')
}
