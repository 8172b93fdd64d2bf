import { type Command, Option } from 'commander'
import { AGENT_NAMES } from '../catalog/catalog.js'
import { UserError } from '../errors.js'
import { findRepository, type Repository, requireRepository } from '../git/repository.js'
import { workTreePolicy } from '../install/first-policy.js'
import { finishInstall, planInstall } from '../install/install.js'
import { runInstalledCopy } from '../install/installed-copy.js'
import { newerRuntime } from '../install/runtime.js'
import { loadPolicy } from '../policy/in-force.js'
import { parsePolicy } from '../policy/parse.js'
import { POLICY_PATH } from '../policy/schema.js'
import { printable } from '../text/printable.js'
import { printOut, warn } from '../text/streams.js'
import { carryOut, printStep } from './steps.js'

interface Options {
  agent?: string[]
  hooksOnly?: boolean
  dryRun?: boolean
}

export function register(program: Command): void {
  const collect = (name: string, names: string[] = []): string[] => [...names, name]
  program
    .command('install')
    .description('guard this repository: write the git hooks and a default policy')
    .option('--agent <name>', `also guard an agent: ${AGENT_NAMES.join(', ')} (repeatable)`, collect)
    .addOption(
      new Option('--hooks-only', 'for a prepare script: write nothing to the work tree, never downgrade').conflicts(
        'agent',
      ),
    )
    .option('--dry-run', 'show what would change')
    .action(install)
}

async function install({ agent: agents = [], hooksOnly = false, dryRun = false }: Options): Promise<void> {
  // A prepare script also runs in source archives and container builds.
  if (hooksOnly && !findRepository(process.cwd()))
    return printOut('safety-hooks: no git repository here, so nothing to guard.')
  const repository = requireRepository(process.cwd())
  const newer = newerRuntime(repository)
  if (newer && hooksOnly) {
    printOut(`safety-hooks: keeping ${printable(newer)}, which is newer than ${PROGRAM_VERSION}.`)
    if (!dryRun) runInstalledCopy(repository, ['hook', 'mend'])
    return
  }
  if (newer) warn(`this replaces ${printable(newer)} with the older ${PROGRAM_VERSION}.`)

  const steps = await planInstall(repository, { agents, hooksOnly })
  const place = printable(repository.cwd)
  if (dryRun) {
    printOut(steps.length > 0 ? `Installing in ${place} would:` : `Installing in ${place} would change nothing.`)
    steps.forEach(printStep)
    return
  }
  if (steps.length > 0) printOut(`Installing in ${place}:`)
  await carryOut(steps, 'install')
  await finishInstall(repository)
  printOut(
    `safety-hooks ${PROGRAM_VERSION} guards this repository${steps.length > 0 ? '' : '; nothing needed changing'}.`,
  )
  await sayWhatIsNext(repository, hooksOnly)
}

async function sayWhatIsNext(repository: Repository, hooksOnly: boolean): Promise<void> {
  const { committed, source, warnings } = await loadPolicy(repository)
  for (const warning of warnings) warn(warning)
  if (hooksOnly) return
  const written = workTreePolicy(repository)
  const parsed = written && parsePolicy(written)
  if (parsed && 'problems' in parsed) {
    throw new UserError(
      `The hooks are on, under the policy from ${source}, but the file here is invalid:\n${parsed.problems.join('\n')}`,
    )
  }
  const policy = process.cwd() === repository.cwd ? POLICY_PATH : `:/${POLICY_PATH}`
  printOut('\nNext:')
  if (written && !committed)
    printOut(`  Read the policy and commit it:  git add ${policy} && git commit -m "Add the safety-hooks policy"`)
  printOut('  See that each hook refuses:     git safety-hooks doctor')
}
