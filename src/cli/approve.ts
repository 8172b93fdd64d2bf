import type { Command } from 'commander'
import { UserError } from '../errors.js'
import type { Change } from '../git/changes.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { git } from '../git/run.js'
import { refreshFilter } from '../hooks/filter/refresh.js'
import { loadPolicy } from '../policy/in-force.js'
import { recordApproval } from '../rules/approvals/local.js'
import { branchRange, type Range, stagedRange } from '../rules/approvals/range.js'
import { violationsToApprove } from '../rules/judge.js'
import { redactSecrets } from '../scan/secrets.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { plural } from '../text/words.js'
import { personAgrees } from './ask.js'
import { printDiff } from './output.js'

const PATHS_IN_ONE_DIFF = 100

interface Options {
  staged?: boolean
  base?: string
  reason: string
  yes?: boolean
}

export function register(program: Command): void {
  program
    .command('approve')
    .description(
      "show a change's forbidden paths and deletions, and record a person's approval of exactly that content",
    )
    .argument('[branch]', 'a branch or commit')
    .option('--staged', 'approve what is in the index')
    .option('--base <rev>', 'what the branch would go into (default: this branch or the default one)')
    .requiredOption('--reason <text>', 'why, for the record')
    .option('--yes', 'do not ask')
    .action(approve)
}

async function approve(branch: string | undefined, { staged, base, reason, yes }: Options): Promise<void> {
  if (Boolean(branch) === Boolean(staged) || (staged && base)) {
    throw new UserError('Name a branch or give --staged, as in: approve rsi-sandbox-1 --reason "reviewed"')
  }
  if (reason.trim() === '') throw new UserError('--reason must say why, as in: --reason "reviewed"')
  const repository = requireRepository(process.cwd())
  const inForce = await loadPolicy(repository)
  const range = branch ? branchRange(repository, inForce, branch, base) : stagedRange(repository)
  const approvals = (await violationsToApprove(repository, inForce, range)).map(({ approval, reasons }) => {
    if (!approval) throw new UserError(['This cannot be approved.', ...reasons].join('\n'))
    return approval
  })
  const changes = distinct(approvals.flatMap(({ changes }) => changes))
  if (changes.length === 0)
    return printOut('Nothing there needs an approval: no forbidden path changes, and little is deleted.')

  await printChanges(repository, range, distinct(approvals.flatMap(({ changes, listing }) => (listing ? [] : changes))))
  for (const line of new Set(approvals.flatMap(({ listing }) => listing?.() ?? []))) printOut(printable(line))
  if (!(await personAgrees('Approve exactly this content?', yes))) return
  recordApproval(repository, { via: 'approve', reason, onto: range.base, changes })
  refreshFilter(repository, await loadPolicy(repository))
  printOut(`Approved ${plural(changes.length, 'change')}. They can now be committed, merged and pushed.`)
}

function distinct(changes: readonly Change[]): Change[] {
  return [...new Map(changes.map((change) => [`${change.from} ${change.to} ${change.path}`, change])).values()]
}

async function printChanges(repository: Repository, { base, tip }: Range, changes: readonly Change[]): Promise<void> {
  for (let start = 0; start < changes.length; start += PATHS_IN_ONE_DIFF) {
    const paths = changes.slice(start, start + PATHS_IN_ONE_DIFF).map(({ path }) => path)
    const settings = ['--literal-pathspecs', '-c', 'core.quotePath=false']
    const diff = git(repository, [...settings, 'diff-tree', '-r', '-p', '--no-renames', base, tip, '--', ...paths])
    printDiff(await redactSecrets(diff, { keepUncertain: true }))
  }
}
