import { foldersAboveTargets } from '../../policy/linked-targets.js'
import { POLICY_FOLDER, type Policy } from '../../policy/schema.js'
import { caseCondition } from '../../text/shell-quote.js'
import type { Precheck } from '../rule.js'
import links from './precheck.sh'

export function precheck(policy: Policy): Precheck<'diff' | 'commits'> {
  const targets = [`${POLICY_FOLDER}/`, ...policy.forbidden_targets].filter((pattern) => !/^[!#]/.test(pattern))
  // A folder is a line of a diff only where it is a link.
  const folders = foldersAboveTargets(policy).map((folder) => targetGlob(folder.replace(/.*\//, ''), '"$_nl"'))
  // A quote means that git escaped a name.
  const globs = new Set(['*\\"*', ...targets.map((target) => targetGlob(target)), ...folders])
  return {
    setup: `_may_be_forbidden() { ${caseCondition([...globs])}; }\n${links}`,
    diff: '! _may_be_forbidden "$_diff" && _leaves_links_alone',
    commits: 'true',
  }
}

/** A glob over `--numstat` output that holds for any path that the pattern matches: its longest literal part. */
function targetGlob(pattern: string, ending = '["$_nl"/]'): string {
  const simple = pattern
    .replace(/[[\\].*/s, '*')
    .replace(/\s+$/, '*')
    .replace(/\*\*\//g, '*')
  const literals = `/${simple}/`.split(/[*?]|[^ -~]/)
  const longest = literals.reduce((best, literal) => (literal.length > best.length ? literal : best))
  const name = longest.replace(/^\/+|\/+$/g, '')
  if (name === '') return '*'
  // Both cases, since core.ignoreCase can change without the policy changing.
  const glob = name.replace(/./g, (char) =>
    /[a-z]/i.test(char) ? `[${char.toLowerCase()}${char.toUpperCase()}]` : `\\${char}`,
  )
  return `*${longest.startsWith('/') ? '["\t"/]' : ''}${glob}${longest.endsWith('/') ? ending : ''}*`
}
