import { foldersAboveTargets } from '../../policy/linked-targets.js'
import { POLICY_FOLDER, type Policy } from '../../policy/schema.js'
import { caseCondition, shellQuote } from '../../text/shell-quote.js'
import type { Precheck } from '../rule.js'
import links from './precheck.sh'

// A few rough patterns spare most changes the start of grep. Past this length, grep is sooner than they are.
const LONGEST_FOR_SHELL = 2_000

export function precheck(policy: Policy): Precheck<'diff' | 'commits'> {
  const targets = [`${POLICY_FOLDER}/`, ...policy.forbidden_targets].filter((pattern) => !/^[!#]/.test(pattern))
  // A folder is a line of a diff only where it is a link.
  const folders = foldersAboveTargets(policy).map((folder) => hintOf(folder.replace(/.*\//, ''), 'line'))
  // A quote means that git escaped a name.
  const hints = [{ text: '"' }, ...targets.map((target) => hintOf(target, 'name')), ...folders]
  const byGrep = `_grep_finds "$1" ${shellQuote([...new Set(hints.map(asRegExp))].join('|'))}`
  const byShell = caseCondition([...new Set(hints.map(roughGlob))])
  return {
    setup: `_may_be_forbidden() { { [ "\${#1}" -gt ${LONGEST_FOR_SHELL} ] || ${byShell}; } && ${byGrep}; }\n${links}`,
    diff: '! _may_be_forbidden "$_diff" && _leaves_links_alone',
    commits: 'true',
  }
}

/** Text that `--numstat` output holds, in either case: core.ignoreCase can change without the policy changing. */
interface Hint {
  text: string
  startsName?: boolean
  ends?: 'name' | 'line' | undefined
}

/** It holds for any path that the pattern matches: its longest literal part. */
function hintOf(pattern: string, ends: Hint['ends']): Hint {
  const simple = pattern
    .replace(/[[\\].*/s, '*')
    .replace(/\s+$/, '*')
    .replace(/\*\*\//g, '*')
  const literals = `/${simple}/`.split(/[*?]|[^ -~]/)
  const longest = literals.reduce((best, literal) => (literal.length > best.length ? literal : best))
  const text = longest.replace(/^\/+|\/+$/g, '')
  return text ? { text, startsName: longest.startsWith('/'), ends: longest.endsWith('/') ? ends : undefined } : { text }
}

/** Matches wherever the hint does. Most targets are in hidden folders, and one pattern stands for them all. */
function roughGlob({ text, startsName }: Hint): string {
  const start = startsName && text.startsWith('.') ? '.' : text.replace(/\/.*/, '')
  const glob = start.replace(/./g, (char) =>
    /[a-z]/i.test(char) ? `[${char.toLowerCase()}${char.toUpperCase()}]` : `\\${char}`,
  )
  return `*${startsName ? '["\t"/]' : ''}${glob}*`
}

function asRegExp({ text, startsName, ends }: Hint): string {
  const literal = text.replace(/[.^$+(){|]/g, '\\$&') || '.'
  return `${startsName ? '[\t/]' : ''}${literal}${ends ? { name: '(/|$)', line: '$' }[ends] : ''}`
}
