import { type Command, Option } from 'commander'
import { AGENT_NAMES } from '../catalog/catalog.js'
import { UserError } from '../errors.js'
import { findRepository, type Repository, requireRepository } from '../git/repository.js'
import { askingGitOnce } from '../git/run.js'
import { filesWrittenFor } from '../install/agents/plan.js'
import { notesOnAgents } from '../install/agents/unwired.js'
import { openFilesCheck } from '../install/checks/policy-advice.js'
import { workTreePolicy } from '../install/first-policy.js'
import { finishInstall, planInstall } from '../install/install.js'
import { commitAdvice, realFiles, watchOwnEdits } from '../install/own-edits.js'
import { rolesOf } from '../install/roles.js'
import { newerRuntime, runInstalledCopy } from '../install/runtime.js'
import { loadPolicy, type PolicyInForce } from '../policy/in-force.js'
import { printable } from '../text/printable.js'
import { printOut, warn } from '../text/streams.js'
import { collect } from './arguments.js'
import { carryOut, printCheck, printStep } from './steps.js'

interface Options {
  agent?: string[]
  hooksOnly?: boolean
  dryRun?: boolean
}

const SNAPSHOTS_ARE_ON = `Snapshots are on: before each step of a wired agent, uncommitted work is saved for \`git safety-hooks undo\`.
Ignored files such as .env are copied into the git folder too, for your eyes only. To leave some out: snapshots.exclude`

export function register(command: Command): void {
  command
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

  const steps = await askingGitOnce(() => planInstall(repository, { agents, hooksOnly }))
  const place = printable(repository.cwd)
  if (dryRun) {
    printOut(steps.length > 0 ? `Installing in ${place} would:` : `Installing in ${place} would change nothing.`)
    steps.forEach(printStep)
    return
  }
  if (steps.length > 0) printOut(`Installing in ${place}:`)
  const wiring = realFiles(repository, filesWrittenFor(agents))
  const approveOwnEdits = watchOwnEdits(repository, wiring)
  await carryOut(steps, 'install')
  await askingGitOnce(async () => {
    approveOwnEdits()
    await finishInstall(repository)
    printOut(
      `safety-hooks ${PROGRAM_VERSION} guards this repository${steps.length > 0 ? '' : '; nothing needed changing'}.`,
    )
    if (!rolesOf(repository).client)
      return printOut('It is bare, so every push to it is judged. See that the hook refuses: git safety-hooks doctor')
    const inForce = await loadPolicy(repository)
    for (const warning of inForce.warnings) warn(warning)
    if (steps.length > 0 && inForce.policy.snapshots.enabled) printOut(SNAPSHOTS_ARE_ON)
    if (hooksOnly) return
    sayWhatIsNext(repository, inForce, wiring)
    for (const note of notesOnAgents(repository, agents)) printOut(`\n${note}`)
  })
}

function sayWhatIsNext(repository: Repository, inForce: PolicyInForce, wiring: string[]): void {
  const written = workTreePolicy(repository, inForce)
  if (written && 'problems' in written) {
    throw new UserError(
      `The hooks are on, under the policy from ${inForce.source}, but the file here is invalid:\n${written.problems.join('\n')}`,
    )
  }
  for (const check of written ? openFilesCheck(repository, written) : []) {
    printOut('')
    printCheck(check)
  }
  const commit = commitAdvice(repository, inForce, wiring)
  printOut('\nNext:')
  if (commit) printOut(printable(`  ${commit[0]}:  ${commit[1]}`))
  printOut('  See that each hook refuses:     git safety-hooks doctor')
}
