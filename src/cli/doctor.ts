import type { Command } from 'commander'
import { EXIT } from '../errors.js'
import { requireRepository } from '../git/repository.js'
import { askingGitOnce } from '../git/run.js'
import { type Diagnosis, diagnose } from '../install/doctor.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { listSome, plural } from '../text/words.js'
import { printJson } from './output.js'
import { printCheck } from './steps.js'

const PATTERNS_SHOWN = 8

export function register(command: Command): void {
  command
    .description('show the policy in force, prove that each hook refuses, and give the fix for each fault')
    .option('--json', 'print the report as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const diagnosis = await askingGitOnce(() => diagnose(requireRepository(process.cwd())))
      if (json) printJson(diagnosis)
      else printDiagnosis(diagnosis)
      if (!diagnosis.ok) process.exitCode = EXIT.refused
    })
}

function printDiagnosis({ policy, policySource, checks }: Diagnosis): void {
  printOut(`Policy in force, from ${printable(policySource)}:`)
  for (const key of ['sandbox_branches', 'protected_branches', 'production_remotes', 'forbidden_targets'] as const) {
    printOut(`  ${key.padEnd(20)}${printable(listSome(policy[key], PATTERNS_SHOWN) || 'none')}`)
  }
  const { files, lines } = policy.mass_deletion
  printOut(`  ${'mass_deletion'.padEnd(20)}more than ${plural(files, 'file')} or ${plural(lines, 'line')}\n`)
  checks.forEach(printCheck)
}
