import { messageOf } from '../errors.js'
import type { Repository } from '../git/repository.js'
import { type RunOutcome, runCommand } from '../safeguards/run-command.js'
import { openStore } from '../state/store.js'
import { FEATURE_VARIABLE } from './feature.js'
import { readTrips } from './state.js'
import { MANUAL_TRIGGER } from './triggers.js'

/** Runs a feature's command until it ends or a person disables the gate. The gate must be open. */
export function runGated(repository: Repository, feature: string, command: string[]): Promise<RunOutcome> {
  const reasonToStop = (): string | undefined => whyDisabled(repository)
  return runCommand(repository, command, { name: feature, env: { [FEATURE_VARIABLE]: feature }, reasonToStop })
}

function whyDisabled(repository: Repository): string | undefined {
  try {
    return readTrips(openStore(repository)).find(({ trigger }) => trigger === MANUAL_TRIGGER)?.detail
  } catch (error) {
    // On a full disk, an empty latch is all that `gate disable` can leave.
    return messageOf(error)
  }
}
