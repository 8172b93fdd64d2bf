import { isatty } from 'node:tty'
import type { Command } from 'commander'
import { UserError } from '../errors.js'
import type { Change } from '../git/changes.js'
import { configValue } from '../git/config.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { git } from '../git/run.js'
import { refreshFilter } from '../hooks/filter/refresh.js'
import { loadPolicy, type PolicyInForce } from '../policy/in-force.js'
import { keyOf } from '../rules/approvals/live.js'
import { recordApproval } from '../rules/approvals/local.js'
import type { Range } from '../rules/approvals/range.js'
import { branchAt, branchRange, type NamedBranch, revisionNamed, stagedRange } from '../rules/approvals/range.js'
import { commitApproval, type NewApproval, signApproval, stageApproval } from '../rules/approvals/sign.js'
import { keyInFile, listedGitKey } from '../rules/approvals/ssh.js'
import { violationsToApprove } from '../rules/judge.js'
import type { Violation } from '../rules/rule.js'
import { redactSecrets } from '../scan/secrets.js'
import { printable, printableLines } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import { printErr, printOut, warn } from '../text/streams.js'
import { plural } from '../text/words.js'
import { ask, personAgrees } from './ask.js'
import { printDiff, printJson } from './output.js'

interface Options {
  staged?: boolean
  base?: string
  reason?: string
  key?: string
  yes?: boolean
  dryRun?: boolean
  json?: boolean
}

interface Result {
  changes: Change[]
  approved: boolean
  signed?: NewApproval | undefined
  /** The commit that adds the signed approval to a branch. */
  commit?: string | undefined
}

export function register(command: Command): void {
  command
    .description("show what the rules would refuse in a change, and record a person's approval of exactly that content")
    .argument('[branch]', 'a branch or commit')
    .option('--staged', 'approve what is in the index')
    .option('--base <rev>', 'what the branch would go into (default: this branch or the default one)')
    .option('--reason <text>', 'why, for the record (asked for on a terminal)')
    .option('--key <file>', "also sign it with this SSH key, so that it travels (default: git's, if it is listed)")
    .option('--yes', 'do not ask')
    .option('--dry-run', 'only show the change')
    .option('--json', 'print the result as JSON')
    .action(approve)
}

const needsReason = (): UserError => new UserError('--reason must say why, as in: --reason "reviewed"')

async function approve(name: string | undefined, options: Options): Promise<void> {
  const { staged, base, yes, dryRun, json } = options
  if (Boolean(name) === Boolean(staged) || (staged && base)) {
    throw new UserError('Name a branch or give --staged, as in: approve rsi-sandbox-1 --reason "reviewed"')
  }
  if (options.reason === undefined ? !dryRun && !(isatty(0) && isatty(2)) : !options.reason.trim()) throw needsReason()
  const repository = requireRepository(process.cwd())
  const inForce = await loadPolicy(repository)
  const revision = name && revisionNamed(repository, name)
  const range = revision ? branchRange(repository, inForce, revision, base) : stagedRange(repository)
  const branch = revision ? branchAt(repository, revision) : undefined
  const canTravel = Boolean(staged || branch)
  if (options.key !== undefined && !canTravel)
    throw new UserError(
      `A signed approval is a commit on a branch, and no local branch can take one on top of ${name}. Name a branch.`,
    )
  const ownKey = options.key === undefined ? undefined : keyInFile(options.key)
  const key = ownKey ?? (canTravel ? listedGitKey(repository, inForce.policy) : undefined)

  const approvals = (await violationsToApprove(repository, inForce, range)).map(({ approval, reasons }) => {
    if (!approval) throw new UserError(['This cannot be approved.', ...reasons].join('\n'))
    return approval
  })
  const changes = [
    ...new Map(approvals.flatMap(({ changes }) => changes.map((change) => [keyOf(change), change]))).values(),
  ]
  if (changes.length === 0 && !json) return printOut('Nothing there needs an approval: no rule would refuse it.')
  await showChanges(repository, range, approvals, json)
  if (changes.length === 0 || dryRun || !(await personAgrees(`${key ? 'Sign' : 'Approve'} exactly this content?`, yes)))
    return json ? printResult({ changes, approved: false }) : undefined
  const reason = options.reason ?? (await ask('Why, for the record?'))
  if (!reason) throw needsReason()

  const signed = key && signApproval(repository, inForce, { key, reason, changes, range })
  // With no approvers, the new file is itself a forbidden target.
  recordApproval(repository, {
    via: 'approve',
    reason,
    onto: range.base,
    changes: signed ? [...changes, signed.added] : changes,
  })
  refreshFilter(repository, await loadPolicy(repository))
  if (signed && staged) stageApproval(repository, signed)
  const commit = signed && branch && commitApproval(repository, signed, branch, range.tip)
  if (signed && !signed.approver)
    warn(
      `the key ${signed.fingerprint} is not listed in the approvers of the policy from ${inForce.source}, so the signature counts for nothing. The approval holds in this clone only.`,
    )
  const result = { changes, approved: true, signed, commit }
  if (json) printResult(result)
  else for (const line of describe(repository, inForce, result, branch)) printOut(printable(line))
}

function printResult({ changes, approved, signed, commit }: Result): void {
  printJson({
    approved,
    changes: changes.map(({ path, from, to }) => ({ path, from, to })),
    file: signed?.added.path ?? null,
    approver: signed?.approver ?? null,
    commit: commit ?? null,
  })
}

function describe(
  repository: Repository,
  { policy }: PolicyInForce,
  { changes, signed, commit }: Result,
  branch: NamedBranch | undefined,
): string[] {
  const approved = `Approved ${plural(changes.length, 'change')}`
  if (!signed) {
    if (policy.approvers.length > 0 && repository.workTree)
      return [`${approved}, in this clone only. For CI and the server, an approver signs the branch with --key FILE.`]
    return [`${approved}. ${changes.length === 1 ? 'It' : 'They'} can now be committed, merged and pushed.`]
  }
  const first = `${approved}, signed by ${signed.approver ?? 'an unlisted key'}.`
  if (!branch || !commit) return [first, `Staged ${signed.added.path}. Commit it with the change.`]
  const remote = branch.remote ?? configValue(repository, `branch.${branch.name}.remote`)
  const push = remote ? ` Push it: git push ${shellQuote(remote)} ${shellQuote(branch.name)}` : ''
  return [first, `Added commit ${commit.slice(0, 12)} to ${branch.name}.${push}`]
}

const PATHS_IN_ONE_DIFF = 100

/** Shows what would be approved. Where the output is JSON, it goes to the error stream. */
async function showChanges(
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
