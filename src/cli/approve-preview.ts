import type { Repository } from '../git/repository.js'
import { git } from '../git/run.js'
import type { Range } from '../rules/approvals/range.js'
import type { Violation } from '../rules/rule.js'
import { redactSecrets } from '../scan/secrets.js'
import { printable, printableLines } from '../text/printable.js'
import { printErr, printOut } from '../text/streams.js'
import { printDiff } from './output.js'

const PATHS_IN_ONE_DIFF = 100

/** Shows what would be approved. Where the output is JSON, it goes to the error stream. */
export async function showChanges(
  repository: Repository,
  { base, tip }: Range,
  approvals: readonly NonNullable<Violation['approval']>[],
  json: boolean | undefined,
): Promise<void> {
  const paths = [
    ...new Set(approvals.flatMap(({ changes, listing }) => (listing ? [] : changes.map(({ path }) => path)))),
  ]
  const diffTree = [
    '--literal-pathspecs',
    '-c',
    'core.quotePath=false',
    'diff-tree',
    '-r',
    '-p',
    '--no-renames',
    base,
    tip,
  ]
  for (let start = 0; start < paths.length; start += PATHS_IN_ONE_DIFF) {
    const whole = git(repository, [...diffTree, '--', ...paths.slice(start, start + PATHS_IN_ONE_DIFF)])
    const diff = await redactSecrets(whole, { keepUncertain: true })
    if (json) printErr(printableLines(diff))
    else printDiff(diff)
  }
  const print = json ? printErr : printOut
  for (const line of new Set(approvals.flatMap(({ listing }) => listing?.() ?? []))) print(printable(line))
}
