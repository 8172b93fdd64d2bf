import type { Command } from 'commander'
import { UserError } from '../errors.js'
import type { Change } from '../git/changes.js'
import type { Loss } from '../git/losses.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { git } from '../git/run.js'
import { type Approvable, branchRange, findApprovable, stagedRange } from '../hooks/approval.js'
import { refreshFilter } from '../hooks/filter/refresh.js'
import { loadPolicy } from '../policy/in-force.js'
import { sizeOf } from '../rules/mass-deletion/size.js'
import { recordApproval } from '../state/approvals.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { plural } from '../text/words.js'
import { personAgrees } from './ask.js'
import { printDiff } from './output.js'

const PATHS_IN_ONE_DIFF = 100
const DELETIONS_LISTED = 200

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
  const approvable = await findApprovable(repository, inForce, range)
  const changes = distinct([...approvable.forbidden, ...approvable.deletions.flat()])
  if (changes.length === 0)
    return printOut('Nothing there needs an approval: no forbidden path changes, and little is deleted.')

  printForbidden(repository, approvable)
  printDeletions(distinct(approvable.deletions.flat()))
  if (!(await personAgrees('Approve exactly this content?', yes))) return
  recordApproval(repository, { via: 'approve', reason, onto: range.base, changes })
  refreshFilter(repository, await loadPolicy(repository))
  printOut(`Approved ${plural(changes.length, 'change')}. They can now be committed, merged and pushed.`)
}

function distinct<Kind extends Change>(changes: readonly Kind[]): Kind[] {
  return [...new Map(changes.map((change) => [`${change.from} ${change.to} ${change.path}`, change])).values()]
}

function printForbidden(repository: Repository, { base, tip, forbidden }: Approvable): void {
  for (let start = 0; start < forbidden.length; start += PATHS_IN_ONE_DIFF) {
    const paths = forbidden.slice(start, start + PATHS_IN_ONE_DIFF).map(({ path }) => path)
    const settings = ['--literal-pathspecs', '-c', 'core.quotePath=false']
    printDiff(git(repository, [...settings, 'diff-tree', '-r', '-p', '--no-renames', base, tip, '--', ...paths]))
  }
}

function printDeletions(losses: readonly Loss[]): void {
  if (losses.length === 0) return
  const { files, lines } = sizeOf(losses)
  printOut(`Deletes ${plural(files, 'file')} and ${plural(lines, 'line')}:`)
  for (const loss of losses.toSorted((one, other) => other.lines - one.lines).slice(0, DELETIONS_LISTED)) {
    printOut(
      `  ${loss.to === null ? 'deleted  ' : 'shortened'} ${printable(loss.path)} (${plural(loss.lines, 'line')})`,
    )
  }
  if (losses.length > DELETIONS_LISTED) printOut(`  and ${losses.length - DELETIONS_LISTED} smaller ones`)
}
