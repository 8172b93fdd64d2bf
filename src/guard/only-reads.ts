import { isReadOnly, READ_ONLY } from './vocabulary/read-only.js'
import { rowOf } from './vocabulary/table.js'

/**
 * The part of the shell's grammar in which every word is what it seems: nothing is substituted, assigned or written.
 * The agent hook's sh filter is generated from these patterns and `READ_ONLY`, so they keep to POSIX too.
 */
export const PLAIN_SHELL = {
  separator: '^[ \t]*(&&|[|][|]?|[;\n])',
  discardedOutput: '^[ \t]+([12]?>&[12]|[12&]?> ?/dev/null)',
  blank: '^[ \t]+',
  bare: '^([-a-zA-Z0-9_./:=,+%@^~*?]|\\[|\\])+',
  escaped: '^\\\\[ -~]',
  singleQuoted: "^'[^']*'",
  doubleQuoted: '^"([^"$`\\\\]|\\\\[ -~]|[$][|)])*[$]?"',
}

export const LONGEST_PLAIN_COMMAND = 4_000

/**
 * Whether a shell command is certain to change nothing, so that it needs no snapshot. False says nothing about it.
 * The team's own `guard.rules` may still stop such a command.
 */
export function onlyReads(command: string): boolean {
  // The first word rules out most commands, with one pattern compiled.
  const [first] = command.match(/^\w+(?= )/) ?? []
  if (first && !rowOf(READ_ONLY, first)) return false
  return command.length <= LONGEST_PLAIN_COMMAND && (simpleCommandsOf(command)?.every(isReadOnly) ?? false)
}

/** The words of each, unquoted. Undefined for text outside `PLAIN_SHELL`. */
function simpleCommandsOf(command: string): string[][] | undefined {
  const tokens = Object.entries(PLAIN_SHELL).map(([kind, source]) => ({ kind, pattern: new RegExp(source) }))
  const commands: string[][] = []
  let words: string[] = []
  let inWord = false
  for (let rest = `${command}\n`; rest !== ''; ) {
    const token = tokens.find(({ pattern }) => pattern.test(rest))
    const text = token?.pattern.exec(rest)?.[0]
    if (!token || !text) return undefined
    rest = rest.slice(text.length)
    if (token.kind === 'separator') {
      if (words.length > 0) commands.push(words)
      words = []
    } else if (token.kind === 'discardedOutput' && !/^[ \t\n;|&]/.test(rest)) return undefined
    const isText = !['separator', 'discardedOutput', 'blank'].includes(token.kind)
    const value = token.kind === 'bare' ? text : text.slice(1, token.kind === 'escaped' ? undefined : -1)
    if (isText) words.push((inWord ? words.pop() : '') + value)
    inWord = isText
  }
  return commands
}
