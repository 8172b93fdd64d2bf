import { posix, relative, sep } from 'node:path'
import type { Repository } from '../git/repository.js'
import { git, splitLines } from '../git/run.js'
import type { PolicyInForce } from '../policy/in-force.js'
import { POLICY_PATH } from '../policy/schema.js'
import { shellQuote } from '../text/shell-quote.js'
import { uncommittedFiles } from './own-edits.js'

/** The command that commits what install wrote, and nothing else. Undefined when nothing waits. */
export function commitAdvice(
  repository: Repository,
  { policy, committed }: PolicyInForce,
  wiring: readonly string[],
): [label: string, command: string] | undefined {
  const { paths, unapproved } = uncommittedFiles(repository, policy, [...(committed ? [] : [POLICY_PATH]), ...wiring])
  if (paths.length === 0) return undefined
  const top = relative(process.cwd(), repository.cwd).replaceAll(sep, '/')
  const files = paths.map((path) => shellQuote(posix.join(top, path))).join(' ')
  const hasPolicy = paths.includes(POLICY_PATH)
  const message = hasPolicy ? 'Add the safety-hooks policy' : 'Wire the safety-hooks guard'
  const approve = unapproved.length > 0 ? ` && git safety-hooks approve --staged --reason "${message}"` : ''
  const staged = splitLines(git(repository, ['diff', '--cached', '--name-only', '-z']), '\0')
  const only = staged.every((path) => paths.includes(path)) ? '' : ` ${files}`
  const label = hasPolicy ? 'Read the policy and commit it' : 'Read the wiring and commit it'
  return [label, `git add ${files}${approve} && git commit -m "${message}"${only}`]
}
