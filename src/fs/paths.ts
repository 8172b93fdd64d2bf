import { isAbsolute, relative, sep } from 'node:path'

/** The path from `folder`, with forward slashes, or undefined if it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll(sep, '/')
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner
}
