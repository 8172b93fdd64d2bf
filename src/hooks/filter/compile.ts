import type { Policy } from '../../policy/schema.js'
import { RULES } from '../../rules/list.js'
import { caseCondition, shellQuote } from '../../text/shell-quote.js'

/** The policy as sh functions for templates/hooks/parts/filter.sh. Each errs only toward handing over to the rules. */
export function compilePolicy(policy: Policy, upstreamRef: string): string {
  const sandboxes = policy.sandbox_branches.filter((pattern) => !/[?[]/.test(pattern))
  const prechecks = RULES.map((rule) => ({
    rule,
    search: '',
    diff: '',
    commits: '',
    push: '',
    ...rule.precheck(policy),
  }))
  const joined = (name: 'search' | 'diff' | 'commits' | 'push'): string =>
    prechecks
      .filter((precheck) => precheck[name])
      .map(({ rule, [name]: condition }, at, all) => {
        // A search may replace its shell, which only the last can spare.
        const grouped = name === 'search' && at < all.length - 1 ? `(${condition})` : `{ ${condition}; }`
        return `{ ${rule.exemptsSandboxes ? '[ -n "$_exempt" ] || ' : ''}${grouped}; }`
      })
      .join(' && ')
  return [
    `_upstream=${shellQuote(upstreamRef)}`,
    `_is_protected() { ${caseCondition(policy.protected_branches.map(branchGlob))}; }`,
    `_is_sandbox() { ! _is_protected "$1" && ${caseCondition(sandboxes.map(branchGlob))}; }`,
    ...prechecks.map(({ setup }) => setup.replace(/^ *#.*\n|^\n/gm, '').trim()).filter(Boolean),
    `_search_is_clean() { ${joined('search') || 'true'}; }`,
    `_diff_is_plain() { [ -n "$_searched" ] && ${joined('diff')}; }`,
    `_commits_are_plain() { ${joined('commits')}; }`,
    `_push_is_plain() { ${joined('push')}; }`,
  ].join('\n')
}

function branchGlob(pattern: string): string {
  return pattern
    .replace(/\[.*/, '*')
    .split(/[*?]+/)
    .map((literal) => (literal === '' ? '' : `'${literal.replaceAll("'", `'\\''`)}'`))
    .join('*')
}
