import { attempt } from '../../errors.js'
import { requireRepository } from '../../git/repository.js'
import { describeProblems, loadConfig } from '../../guardian/config/load.js'
import { forgetDaily } from '../../guardian/forget.js'
import { type Guardian, guardianCommand, openGuardian } from '../../guardian/memory.js'
import { printableLines } from '../../text/printable.js'
import { printOut, warn } from '../../text/streams.js'

export interface JsonOption {
  json?: boolean
}

export interface GuardianHere extends Guardian {
  /** Why the configuration is the defaults, if it is invalid. */
  problems: string[]
  /** `guardian`, spelled so that it runs as printed. */
  command: string
}

export async function guardianHere(): Promise<GuardianHere> {
  const repository = requireRepository(process.cwd())
  const { config, problems } = await loadConfig(repository)
  const guardian = openGuardian(repository, config)
  if (problems.length > 0) warn(describeProblems(problems))
  // A read-only or full disk changes no report.
  else attempt(() => forgetDaily(guardian))
  return { ...guardian, problems, command: guardianCommand(guardian) }
}

export function printLines(lines: readonly string[]): void {
  printOut(printableLines(lines.join('\n')))
}
