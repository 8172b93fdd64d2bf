import { type Content, nulFields, RAW_DIFF } from '../../git/changes.js'
import { isZeroId } from '../../git/refs.js'
import { type GitPlace, gitBytes } from '../../git/run.js'
import { secretLineHint } from '../../text/secret-shapes.js'
import { ENV_PATHSPECS } from './env-file.js'

/** A file that a commit leaves different from every one of its parents. */
export interface Suspect {
  path: string
  before: Content[]
  after: Content
}

/** The arguments with which git finds the files worth reading. The precheck asks with the same ones. */
export const SEARCHES = {
  // With --text, .gitattributes cannot hide a file.
  byContent: ['--text', `-G${secretLineHint()}`, '--'],
  byName: ['--', ...ENV_PATHSPECS],
}

/** For each of these commits that has any, the files in which it may add or remove a secret. */
export function suspectsByCommit(
  place: GitPlace,
  commits: readonly { id: string; parents: readonly string[] }[],
): Map<string, Suspect[]> {
  const found = new Map(commits.map(({ id }) => [id, new Map<string, Suspect>()]))
  const plain = commits.filter(({ parents }) => parents.length < 2)
  const searches = [
    ...Object.values(SEARCHES).map((search) => ({ search, among: plain })),
    // To search a merge, git reads all that either side changed, which a partial clone lacks. Few files differ from both.
    { search: [], among: commits.filter(({ parents }) => parents.length > 1) },
  ]
  for (const { search, among } of searches.filter(({ among }) => among.length > 0)) {
    const options = { input: among.map(({ id }) => `${id}\n`).join(''), env: { GIT_LITERAL_PATHSPECS: undefined } }
    const fields = nulFields(
      gitBytes(place, [...RAW_DIFF, '--no-renames', '--root', '-c', '--stdin', ...search], options),
    )
    let commit = ''
    for (const field of fields) {
      if (!field.startsWith(':')) {
        commit = field
        continue
      }
      // A mode for each parent and for the result, as many ids, and a status.
      const words = field.replace(/^:+/, '').split(' ').slice(0, -1)
      const before = words.slice(words.length / 2).map((id, side) => (isZeroId(id) ? null : `${words[side]}:${id}`))
      const path = fields.next().value ?? ''
      const after = before.pop() ?? null
      found.get(commit)?.set(path, { path, before, after })
    }
  }
  return new Map(
    [...found].flatMap(([commit, suspects]) => (suspects.size > 0 ? [[commit, [...suspects.values()]]] : [])),
  )
}
