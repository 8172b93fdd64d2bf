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
export function suspectsByCommit(place: GitPlace, commits: readonly string[]): Map<string, Suspect[]> {
  const found = new Map<string, Map<string, Suspect>>()
  const options = { input: `${commits.join('\n')}\n`, env: { GIT_LITERAL_PATHSPECS: undefined } }
  for (const search of commits.length > 0 ? Object.values(SEARCHES) : []) {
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
      found.set(commit, (found.get(commit) ?? new Map()).set(path, { path, before, after }))
    }
  }
  return new Map([...found].map(([commit, suspects]) => [commit, [...suspects.values()]]))
}
