import { READ_ONLY } from './vocabulary/read-only.js'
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
  return command.length <= LONGEST_PLAIN_COMMAND && (simpleCommandsOf(command)?.every(isReadOnly) ?? false)
}

function isReadOnly(words: string): boolean {
  const [, program = '', args = ''] = words.match(/^ ([^ ]*)(.*)$/s) ?? []
  const form = rowOf(READ_ONLY, program)
  return form !== undefined && new RegExp(form.only ?? '').test(args) && !(form.unless && args.match(form.unless))
}

/** Each with a space before every word. Undefined for text outside `PLAIN_SHELL`. */
function simpleCommandsOf(command: string): string[] | undefined {
  const tokens = Object.entries(PLAIN_SHELL).map(([kind, source]) => ({ kind, pattern: new RegExp(source) }))
  const commands: string[] = []
  let words = ''
  let gap = ' '
  for (let rest = `${command}\n`; rest !== ''; ) {
    const token = tokens.find(({ pattern }) => pattern.test(rest))
    const text = token?.pattern.exec(rest)?.[0]
    if (!token || !text) return undefined
    rest = rest.slice(text.length)
    if (token.kind === 'separator') {
      if (words) commands.push(words)
      words = ''
      gap = ' '
    } else if (token.kind === 'blank') gap = ' '
    else if (token.kind === 'discardedOutput') {
      if (!/^[ \t\n;|&]/.test(rest)) return undefined
    } else {
      const value = token.kind === 'bare' ? text : text.slice(1, token.kind === 'escaped' ? undefined : -1)
      words += gap + value.replace(/[ \t\n\r]/g, '_')
      gap = ''
    }
  }
  return commands
}
