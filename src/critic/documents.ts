import { findBlobs } from '../git/objects.js'
import { isAncestor } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { git, splitLines } from '../git/run.js'
import { findDefaultBranch } from '../policy/default-branch.js'

const PROSE = /(?:\.(?:md|mdc|mdx|markdown|txt|rst|adoc|org)|rules)$/i

export interface Document {
  path: string
  /** The blob. */
  id: string
}

/** The prose files as the default branch has them, so that a change cannot rewrite what it is judged by. */
export function documentsOnDefaultBranch(repository: Repository): Document[] {
  const { local, upstream } = findDefaultBranch(repository)
  const newest = local && upstream && isAncestor(repository, local.id, upstream.id) ? upstream : (local ?? upstream)
  const entries = newest ? splitLines(git(repository, ['ls-tree', '-r', '-z', '--full-tree', newest.id]), '\0') : []
  return entries.flatMap((entry) => {
    const [, id, path] = entry.match(/^100\d+ blob (\w+)\t(.*)$/s) ?? []
    return id && path && PROSE.test(path) ? [{ id, path }] : []
  })
}

export function withSizes(repository: Repository, documents: readonly Document[]): (Document & { size: number })[] {
  const ids = documents.map(({ id }) => id)
  const sizes = new Map(findBlobs(repository, ids).map((blob) => [blob?.id, blob?.size]))
  return documents.map((document) => ({ ...document, size: sizes.get(document.id) ?? 0 }))
}
