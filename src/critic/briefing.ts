import { INSTRUCTION_PATTERNS } from '../catalog/agent-files.js'
import { modeOf, objectIdOf } from '../git/changes.js'
import { findBlobs, listTree, readBlob } from '../git/objects.js'
import { isAncestor } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { type ModelFailure, REQUEST_LIMIT, tooLarge } from '../model/ask.js'
import { findDefaultBranch } from '../policy/default-branch.js'
import { gitignoreMatcher } from '../policy/forbidden-targets.js'
import type { Policy } from '../policy/schema.js'
import type { Finding } from '../scan/finding.js'
import { decodeText } from '../text/decode.js'
import { digestOf, type Subject } from './subject.js'

/** Bytes kept free for the Critic's own instructions and the headings. */
const RESERVE = 8_000
/** Each is read by a git of its own. */
const OTHER_FILE_LIMIT = 40

/** All that the model is given about a change. */
export interface Briefing {
  data: string[]
  /** Why it cannot be sent. */
  failure?: ModelFailure
  /** The changed instruction files that did not fit whole. */
  notes: Finding[]
  /** A checksum of the principles and of all that is given beside the change. */
  basis: string
}

/** The diff and the decision records must fit. The rest is added by importance while there is room, each part whole. */
export function briefingOn(repository: Repository, policy: Policy, subject: Subject): Briefing {
  const documents = documentsOnDefaultBranch(repository)
  const isRecord = gitignoreMatcher(policy.critic.decision_records, true)
  const records = withSizes(
    repository,
    documents.filter(({ path }) => isRecord(path)),
  )
  const recordsSize = records.reduce((total, { size }) => total + size, 0)
  const size = recordsSize + Buffer.byteLength(subject.diff)
  if (size > REQUEST_LIMIT) {
    const { cause, detail } = tooLarge(size)
    const hint = recordsSize > size / 2 ? ' Most of it is decision records: narrow critic.decision_records.' : ''
    return { data: [], failure: { cause, detail: `${detail}${hint}` }, notes: [], basis: '' }
  }

  const read = ({ id }: Document): string => decodeText(readBlob(repository, id))
  const titled = records.map((record) => `## ${JSON.stringify(record.path)}\n\n${read(record)}`)
  const background = [`# Decision records\n\n${titled.join('\n\n') || 'None.'}`]
  let room =
    REQUEST_LIMIT - RESERVE - Buffer.byteLength([...background, subject.diff, ...policy.critic.principles].join())
  const add = (title: string, text: string): boolean => {
    const part = `# ${title}\n\n${text}`
    if (Buffer.byteLength(part) > room || text.includes('\0')) return false
    room -= Buffer.byteLength(part)
    background.push(part)
    return true
  }
  const addFile = (file: Document & { size: number }, version: string): boolean =>
    file.size <= room && add(`The whole of ${JSON.stringify(file.path)}, ${version}`, read(file))

  const { edited, others } = instructionFiles(policy, subject, documents)
  const leftOut = withSizes(repository, edited).filter((file) => !addFile(file, 'with the change'))
  for (const message of subject.messages) add('A commit message', message)
  for (const file of withSizes(repository, others)) addFile(file, 'on the default branch')
  const what = subject.kind === 'tool-call' ? 'the arguments of a call to a tool that writes' : 'a diff'
  const message = 'The model saw the changed lines of this file, but could not be shown the whole of it.'
  return {
    data: [...background, `# The change: ${what}\n\n${subject.diff}`],
    notes: leftOut.map(({ path }) => ({ check: 'unread', severity: 'note', file: path, line: 1, message })),
    basis: digestOf([policy.critic.principles, background]),
  }
}

/** A new rule can contradict an old one in its own file or in another. The diff already holds a new file whole. */
function instructionFiles(
  policy: Policy,
  { changes }: Subject,
  documents: readonly Document[],
): Record<'edited' | 'others', Document[]> {
  const isForAgents = gitignoreMatcher(INSTRUCTION_PATTERNS, true)
  const isTarget = gitignoreMatcher(policy.forbidden_targets, true)
  const changed = changes.filter(({ path }) => isForAgents(path) || isTarget(path))
  const edited = changed.flatMap(({ path, from, to }) =>
    from && to && modeOf(to).startsWith('100') ? [{ path, id: objectIdOf(to) }] : [],
  )
  const shown = new Set(changed.flatMap(({ from, to }) => [from, to].map((content) => content && objectIdOf(content))))
  const depth = ({ path }: Document): number => path.split('/').length
  const others = documents
    .filter(({ path, id }) => changed.length > 0 && isForAgents(path) && !shown.has(id))
    .sort((one, other) => depth(one) - depth(other))
  return { edited, others: others.slice(0, OTHER_FILE_LIMIT) }
}

const PROSE = /(?:\.(?:md|mdc|mdx|markdown|txt|rst|adoc|org)|rules)$/i

interface Document {
  path: string
  /** The blob. */
  id: string
}

/** The prose files as the default branch has them, so that a change cannot rewrite what it is judged by. */
function documentsOnDefaultBranch(repository: Repository): Document[] {
  const { local, upstream } = findDefaultBranch(repository)
  const newest = local && upstream && isAncestor(repository, local.id, upstream.id) ? upstream : (local ?? upstream)
  const entries = newest ? listTree(repository, '-r', newest.id) : []
  return entries.filter(({ mode, path }) => mode.startsWith('100') && PROSE.test(path))
}

function withSizes(repository: Repository, documents: readonly Document[]): (Document & { size: number })[] {
  const ids = documents.map(({ id }) => id)
  const sizes = new Map(findBlobs(repository, ids).map((blob) => [blob?.id, blob?.size]))
  return documents.map((document) => ({ ...document, size: sizes.get(document.id) ?? 0 }))
}
