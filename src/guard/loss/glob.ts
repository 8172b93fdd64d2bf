import { isAbsolute, resolve } from 'node:path'
import { isFolder } from '../places.js'
import { isKnown } from '../shell/values.js'
import { hasWildcards, wildcardMatcher, withoutEscapes } from '../shell/wildcards.js'
import { type Disk, entriesOf, statsOf } from './disk.js'

/** The paths that a shell pattern matches, spelled as the pattern is. `**` goes to any depth, as in zsh. */
export function expandGlob(pattern: string, cwd: string, disk: Disk): string[] {
  if (!isAbsolute(pattern) && !isKnown(cwd)) return []
  const segments = pattern.split('/')
  const locate = (path: string): string => disk.sourceOf(resolve(cwd, path))
  const namesIn = (prefix: string): string[] => entriesOf(locate(prefix)).map(({ name }) => name)
  let prefixes = ['']
  for (const [index, segment] of segments.entries()) {
    const slash = index === segments.length - 1 ? '' : '/'
    if (segment === '**' && slash) prefixes = prefixes.flatMap((prefix) => foldersFrom(prefix, cwd))
    else if (!hasWildcards(segment)) prefixes = prefixes.map((prefix) => prefix + withoutEscapes(segment) + slash)
    else {
      const matches = wildcardMatcher(segment)
      const isWanted = (name: string): boolean => (segment.startsWith('.') || !name.startsWith('.')) && matches(name)
      prefixes = prefixes.flatMap((prefix) =>
        namesIn(prefix)
          .filter(isWanted)
          .map((name) => prefix + name + slash),
      )
    }
  }
  return prefixes.filter((path) => (path.endsWith('/') ? isFolder : statsOf)(locate(path))).sort()
}

function foldersFrom(prefix: string, cwd: string): string[] {
  const inner = entriesOf(resolve(cwd, prefix)).filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
  // Nothing deep inside node_modules is anybody's work, and it may hold a million files.
  const deeper = (name: string): string[] =>
    name === 'node_modules' ? [`${prefix}${name}/`] : foldersFrom(`${prefix}${name}/`, cwd)
  return [prefix, ...inner.flatMap(({ name }) => deeper(name))]
}
