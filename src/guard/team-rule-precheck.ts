import type { Policy } from '../policy/schema.js'
import { caseCondition } from '../text/shell-quote.js'
import { READ_ONLY } from './vocabulary/read-only.js'
import { byName } from './vocabulary/table.js'

const LITERAL = /^[\w=./:@-]+$/

/**
 * An sh condition that holds if a team's rule might stop a command that only reads. `$1` has the command's words in
 * lower case, as `|git status|head -3`. A rule cannot match without its program, nor without any of its literal words.
 */
export function teamRulePrecheck({ guard }: Policy): string {
  const globs = guard.rules
    .filter(({ verdict }) => verdict !== 'allow')
    .flatMap(({ command }) => {
      const [name = '', ...words] = command.toLowerCase().trim().split(/\s+/)
      const parts = words.filter((word) => LITERAL.test(word)).flatMap((word) => word.match(/[a-z\d]+/g) ?? [])
      const longest = parts.reduce((one, other) => (other.length > one.length ? other : one), '')
      const programs = [...byName(READ_ONLY).keys()].filter((program) => name.split(/[/@.]/).includes(program))
      const starts = LITERAL.test(name) ? programs.map((program) => `*'|${program} '*`) : ['*']
      // A wildcard may expand to the word.
      return starts.flatMap((start) => [`${start}'${longest}'*`, `${start}[*?~[]*`])
    })
  return caseCondition(globs)
}
