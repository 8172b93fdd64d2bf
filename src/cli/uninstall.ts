import { type Command, Option } from 'commander'
import { AGENTS, requireAgentName } from '../catalog/catalog.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { committedAgents, planUnwiringOf } from '../install/agents/plan.js'
import { isPresent, shown } from '../install/file-steps.js'
import { planUninstall } from '../install/install.js'
import { inMegabytes } from '../snapshots/health.js'
import { sizeOf } from '../snapshots/prune.js'
import { snapshotFolderOf } from '../snapshots/store.js'
import { programCommand } from '../state/installation.js'
import { stateFolderOf } from '../state/store.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { collect } from './arguments.js'
import { carryOut } from './steps.js'

export function register(command: Command): void {
  command
    .description('restore the hooks and settings that were there before')
    .option('--purge', 'also delete the snapshots, logs, approvals and other state')
    .addOption(
      new Option('--agent <name>', "only take out this agent's wiring, also where it is committed (repeatable)")
        .argParser(collect)
        .conflicts('purge'),
    )
    .action(uninstall)
}

async function uninstall({ purge = false, agent }: { purge?: boolean; agent?: string[] }): Promise<void> {
  const repository = requireRepository(process.cwd())
  if (agent) return unwire(repository, agent)
  const steps = planUninstall(repository, purge)
  if (steps.length === 0) return printOut('safety-hooks is not installed here.')
  printOut(`Uninstalling from ${printable(repository.cwd)}:`)
  await carryOut(steps, 'uninstall')
  const state = stateFolderOf(repository)
  printOut(
    `This repository is no longer guarded.${isPresent(state) ? ` Logs and approvals stay in ${printable(shown(state))}.` : ''}`,
  )
  const saved = sizeOf(snapshotFolderOf(repository))
  if (saved > 0)
    printOut(
      `So do ${inMegabytes(saved)} of snapshots, with copies of files such as .env. To delete it all: uninstall --purge`,
    )
  const staying = committedAgents(repository)
  if (staying.length === 0) return
  printOut(
    `\nThe wiring in ${staying.map((name) => AGENTS[name].wiring.file).join(', ')} is committed, so it stays, and those agents will warn that nothing guards them.`,
  )
  if (purge) printOut('Where safety-hooks is on PATH or in node_modules, their next start installs it again.')
  printOut(
    `To remove it for the whole team, run this and commit the result:\n  ${programCommand()} uninstall ${staying.map((name) => `--agent ${name}`).join(' ')}`,
  )
}

async function unwire(repository: Repository, agents: string[]): Promise<void> {
  const steps = planUnwiringOf(repository, [...new Set(agents.map(requireAgentName))])
  if (steps.length === 0) return printOut('There is no such wiring here.')
  printOut(`Unwiring in ${printable(repository.cwd)}:`)
  await carryOut(steps, 'uninstall')
  printOut('If the wiring was committed, commit this change to remove it for everyone.')
}
