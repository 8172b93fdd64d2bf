import { presentCommits } from '../../git/objects.js'
import { readGitFile } from '../../git/refs.js'
import { canonicalUrl } from '../../git/remotes.js'
import type { Repository } from '../../git/repository.js'
import { splitLines } from '../../git/run.js'

export interface Fetched {
  id: string
  /** Undefined for the remote's HEAD. */
  branch: string | undefined
  url: string
}

const ENTRY = /^([\da-f]+)\t[\w-]*\t(?:(branch |tag |remote-tracking branch )?'(.*)' of )?(.*)$/

/** What the last fetch brought from other repositories. It can arrive ahead of any remote-tracking ref, or with none. */
export function lastFetched(repository: Repository): Fetched[] {
  const lines = splitLines(readGitFile(repository, 'FETCH_HEAD'))
  const ourselves = canonicalUrl('.', repository.cwd)
  const urls = new Map<string, string>()
  const entries = lines.flatMap((line) => {
    const [, id, kind, branch, typed] = line.match(ENTRY) ?? []
    if (!id || !typed || (kind && kind !== 'branch ')) return []
    const url = urls.get(typed) ?? canonicalUrl(typed, repository.cwd)
    urls.set(typed, url)
    return url === ourselves ? [] : [{ id, branch, url }]
  })
  // The file outlives the commits that gc prunes.
  const present = presentCommits(
    repository,
    entries.map(({ id }) => id),
  )
  return entries.filter(({ id }) => present.has(id))
}
