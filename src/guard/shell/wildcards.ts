import { attempt } from '../../errors.js'

const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: '\\s',
  blank: ' \\t',
}
const TOKEN = /\\.|\*+(?!\()|[?*+@!]\([^()]*\)|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|./gs

/** Most words mean only themselves. Knowing so spares a hook the compiling of a dozen patterns, which takes milliseconds. */
export const isLiteral = (word: string): boolean => /^[\w./:=-]+$/.test(word)

export const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')

/** POSIX's `[:digit:]` and its like, as JavaScript spells them. */
export const withPlainClasses = (pattern: string): string =>
  pattern.replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? '\\s\\S')

export function hasWildcards(pattern: string): boolean {
  return !isLiteral(pattern) && /[*?]|\[.+\]|[+@!]\(/.test(pattern.replace(/\\./gs, '_'))
}

export function withoutEscapes(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1')
}

/** A pattern as fnmatch reads it, where `*` also crosses slashes: the dialect of `case`, find and pathspecs. */
export function wildcardSource(pattern: string): string {
  return pattern.replace(TOKEN, (token, offset: number) => {
    if (token.startsWith('\\')) return escapeRegExp(token.slice(-1))
    if (token.length > 1 && token.endsWith(')')) return groupSource(token, pattern.slice(offset + token.length))
    if (token.startsWith('*')) return '.*'
    if (token.length > 2) return withPlainClasses(token.replace(/^\[!/, '[^').replace(/^(\[\^?)\]/, '$1\\]'))
    return token === '?' ? '.' : escapeRegExp(token)
  })
}

function groupSource(token: string, rest: string): string {
  const group = `(?:${token.slice(2, -1).split('|').map(wildcardSource).join('|')})`
  if (token.startsWith('!')) return `(?!${group}${wildcardSource(rest)}$).*`
  return token.startsWith('@') ? group : `${group}${token.charAt(0)}`
}

export function wildcardMatcher(pattern: string, ignoreCase = false): (text: string) => boolean {
  if (isLiteral(pattern))
    return (text) => (ignoreCase ? text.toLowerCase() === pattern.toLowerCase() : text === pattern)
  const expression = attempt(() => new RegExp(`^${wildcardSource(pattern)}$`, ignoreCase ? 'is' : 's'))
  // The shell takes a malformed pattern, such as [z-a], as plain text.
  return (text) => expression?.test(text) ?? text === pattern
}
