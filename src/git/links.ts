import { posix } from 'node:path'
import { readBlobs } from './objects.js'
import { type GitPlace, gitBytes } from './run.js'

/** Symbolic links: each one's path from the root, and its text. */
export type Links = ReadonlyMap<string, string>

const LINK_MODE = '120000 '
// As many as Linux follows.
const LINKS_FOLLOWED = 40

/** The links in a commit or tree, or with none named, in the index. */
export function linksIn(place: GitPlace, tree?: string): Links {
  // Reading the index would start the repository's file monitor.
  const inIndex = ['-c', 'core.fsmonitor=false', 'ls-files', '-s', '-z']
  const listing = gitBytes(place, tree ? ['ls-tree', '-r', '-z', '--full-tree', tree] : inIndex)
  const entries: { id: string; path: string }[] = []
  for (let at = listing.indexOf(LINK_MODE); at !== -1; at = listing.indexOf(LINK_MODE, at + 1)) {
    if (at > 0 && listing[at - 1] !== 0) continue
    const [, id, path] = listing.toString('utf8', at, listing.indexOf(0, at)).match(/ ([\da-f]{40,}).*?\t(.*)/s) ?? []
    if (id && path) entries.push({ id, path })
  }
  const texts = new Map<string, string>()
  for (const [id, bytes] of readBlobs(
    place,
    entries.map(({ id }) => id),
  ))
    texts.set(id, bytes.toString())
  return new Map(entries.map(({ id, path }) => [path, texts.get(id) ?? '']))
}

/** Where a link ends, and the links on the way. `end` is undefined for a loop, and outside the tree. */
export function followLink(links: Links, link: string): { end: string | undefined; through: string[] } {
  const through: string[] = []
  const ahead = link.split('/')
  let reached = '.'
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    const next = posix.join(reached, name)
    const text = links.get(next)
    if (text === undefined) reached = next
    else {
      through.push(next)
      ahead.unshift(...text.split('/'))
    }
    if (next === '..' || text === '' || text?.startsWith('/') || through.length > LINKS_FOLLOWED)
      return { end: undefined, through }
  }
  return { end: reached, through }
}
