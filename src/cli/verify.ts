import type { Command } from 'commander'
import { EXIT } from '../errors.js'
import { requireRepository } from '../git/repository.js'
import { askingGitOnce } from '../git/run.js'
import { type PullRequest, type Verification, verifyPullRequest } from '../hooks/pull-request.js'
import type { Violation } from '../rules/rule.js'
import { printable } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import { printOut, warn } from '../text/streams.js'
import { listSome } from '../text/words.js'
import { printJson } from './output.js'

type Item = Verification['violations'][number]

const PASSED = { sandbox: 'for review, from a sandbox branch', approved: 'passed by --approved' }

export function register(command: Command): void {
  command
    .description("apply the rules to a pull request's commits, with the policy of its base; needs no install")
    .requiredOption('--base <rev>', 'what it would be merged into')
    .requiredOption('--head <rev>', 'its last commit')
    .option('--branch <name>', 'the branch that it comes from (default: the one that --head names)')
    .option('--approved', 'a maintainer has approved it: list the findings and pass')
    .option('--json', 'print the report as JSON')
    .action(verify)
}

async function verify(options: PullRequest & { json?: boolean }): Promise<void> {
  const verification = await askingGitOnce(() => verifyPullRequest(requireRepository(process.cwd()), options))
  const { policySource, warnings, branch, approvals, violations } = verification
  const ok = violations.every(({ passedBy }) => passedBy !== null)
  if (!ok) process.exitCode = EXIT.refused
  for (const warning of warnings) warn(warning)
  if (options.json) {
    const rows = violations.map(({ violation, passedBy }) => ({
      rule: violation.rule.id,
      paths: violation.paths,
      reason: reasonFor({ violation, passedBy }),
      passedBy,
    }))
    return printJson({ ok, branch: branch ?? null, policySource, findings: rows, approvals })
  }
  printOut(printable(`safety-hooks: ${ok ? 'passed' : 'refused'}, under the policy from ${policySource}`))
  for (const { approver, paths, reason } of approvals)
    printOut(printable(`  approved by ${approver}: ${listSome(paths)} (${reason})`))
  for (const item of violations) printItem(item)
  if (!ok) printOut(`\n${printable(adviceFor(verification))}`)
}

function adviceFor({ policy, branch, violations }: Verification): string {
  if (policy.approvers.length > 0 && violations.every(({ violation }) => violation.approval)) {
    const approve = `git safety-hooks approve ${branch ? shellQuote(branch) : 'BRANCH'} --key FILE`
    return `Have an approver fetch it, run this and push the branch: ${approve}`
  }
  const onlyTargets = violations.every(({ violation }) => violation.rule.id === 'forbidden-target')
  return `${onlyTargets ? 'Open it from a sandbox branch' : 'Correct it'}, or have a maintainer approve it, which adds --approved.`
}

function reasonFor({ violation, passedBy }: Item): string {
  if (passedBy === 'sandbox') return 'These paths are forbidden targets, so this review is their approval.'
  const culprit = violation.commit ? [`The commit is ${violation.commit.slice(0, 12)}.`] : []
  return [...violation.reasons, ...culprit].join(' ')
}

function printItem(item: Item): void {
  const { violation, passedBy } = item
  const title = `${violation.rule.id} (${passedBy ? PASSED[passedBy] : 'refused'})`
  const reason = reasonFor(item)
  printOut(printable(`  ${title}: ${reason}`))
  // The dash keeps a path from being read as a workflow command.
  for (const path of listedPaths(violation)) printOut(`    - ${printable(path)}`)
  if (process.env.GITHUB_ACTIONS !== 'true') return
  const files = violation.commit ? [''] : listedPaths(violation).map((path) => `file=${escapeProperty(path)},`)
  for (const file of files)
    printOut(`::${passedBy ? 'warning' : 'error'} ${file}title=${escapeProperty(title)}::${escapeData(reason)}`)
}

const listedPaths = ({ commit, paths }: Violation): string[] => (commit ? [] : paths)
const escapeData = (text: string): string => printable(text).replaceAll('%', '%25')
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent)
