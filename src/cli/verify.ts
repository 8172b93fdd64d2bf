import type { Command } from 'commander'
import { requireRepository } from '../git/repository.js'
import { type PullRequest, type Verification, verifyPullRequest } from '../hooks/pull-request.js'
import { explain } from '../hooks/refusal.js'
import { type Finding, pathsOf } from '../rules/finding.js'
import { printable } from '../text/printable.js'
import { printOut, warn } from '../text/streams.js'
import { EXIT } from './exit-code.js'
import { printJson } from './output.js'

type Item = Verification['findings'][number]

const PASSED = { sandbox: 'for review, from a sandbox branch', approved: 'passed by --approved' }

export function register(program: Command): void {
  program
    .command('verify')
    .description("apply the rules to a pull request's commits, with the policy of its base; needs no install")
    .requiredOption('--base <rev>', 'what it would be merged into')
    .requiredOption('--head <rev>', 'its last commit')
    .option('--branch <name>', 'the branch that it comes from (default: the one that --head names)')
    .option('--approved', 'a maintainer has approved it: list the findings and pass')
    .option('--json', 'print the report as JSON')
    .action(verify)
}

async function verify(options: PullRequest & { json?: boolean }): Promise<void> {
  const verification = await verifyPullRequest(requireRepository(process.cwd()), options)
  const { policySource, warnings, branch, findings } = verification
  const ok = findings.every(({ passedBy }) => passedBy !== null)
  if (!ok) process.exitCode = EXIT.refused
  for (const warning of warnings) warn(warning)
  if (options.json) {
    const rows = findings.map(({ finding, passedBy }) => ({
      rule: finding.rule,
      paths: pathsOf([finding]),
      reason: reasonFor(verification, { finding, passedBy }),
      passedBy,
    }))
    return printJson({ ok, branch: branch ?? null, policySource, findings: rows })
  }
  printOut(printable(`safety-hooks: ${ok ? 'passed' : 'refused'}, under the policy from ${policySource}`))
  for (const item of findings) printItem(verification, item)
  const onlyTargets = findings.every(({ finding }) => finding.rule === 'forbidden-target')
  if (!ok)
    printOut(
      `\n${onlyTargets ? 'Open it from a sandbox branch, or have' : 'Mend it, or have'} a maintainer approve it, which adds --approved.`,
    )
}

function reasonFor({ policy }: Verification, { finding, passedBy }: Item): string {
  if (passedBy === 'sandbox') return 'These paths are forbidden targets, so this review is their approval.'
  const culprit = finding.rule === 'mass-deletion' ? [`The commit is ${finding.commit.slice(0, 12)}.`] : []
  return [...explain(finding, policy), ...culprit].join(' ')
}

function printItem(verification: Verification, item: Item): void {
  const { finding, passedBy } = item
  const title = `${finding.rule} (${passedBy ? PASSED[passedBy] : 'refused'})`
  const reason = reasonFor(verification, item)
  printOut(printable(`  ${title}: ${reason}`))
  // The dash keeps a path from being read as a workflow command.
  for (const path of listedPaths(finding)) printOut(`    - ${printable(path)}`)
  if (process.env.GITHUB_ACTIONS !== 'true') return
  const files =
    finding.rule === 'mass-deletion' ? [''] : listedPaths(finding).map((path) => `file=${escapeProperty(path)},`)
  for (const file of files)
    printOut(`::${passedBy ? 'warning' : 'error'} ${file}title=${escapeProperty(title)}::${escapeData(reason)}`)
}

const listedPaths = (finding: Finding): string[] => (finding.rule === 'mass-deletion' ? [] : pathsOf([finding]))
const escapeData = (text: string): string => printable(text).replaceAll('%', '%25')
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent)
