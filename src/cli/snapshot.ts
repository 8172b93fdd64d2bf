import type { Command } from 'commander'
import { EXIT, messageOf, UserError } from '../errors.js'
import { type Begun, beginStep } from '../snapshots/begin.js'
import { prune } from '../snapshots/prune.js'
import { whyNotAWorkTree } from '../snapshots/survey.js'
import { clearFailure, isPruningDue } from '../snapshots/upkeep.js'
import { printErr, printOut } from '../text/streams.js'
import { plural } from '../text/words.js'
import { printJson } from './output.js'
import { describeSkipped, skippedIn } from './snapshots/describe.js'
import { openHere } from './snapshots/open.js'

export function register(command: Command): void {
  command
    .description('save everything in the work tree that no commit holds')
    .option('-m, --message <text>', 'what to call it in the list')
    .option('--json', 'print its id as JSON')
    .action(snapshot)
}

async function snapshot({ message, json }: { message?: string; json?: boolean }): Promise<void> {
  const { store, workTree } = await openHere()
  const refusal = store.policy.snapshots.enabled ? whyNotAWorkTree(workTree) : 'the policy has snapshots.enabled: false'
  if (refusal) {
    printErr(`safety-hooks: no snapshot was taken: ${refusal}.`)
    process.exitCode = EXIT.refused
    return
  }
  let begun: Begun
  try {
    begun = beginStep(store, { kind: 'manual', workTree, command: message?.trim() || 'snapshot' })
  } catch (error) {
    throw new UserError(`no snapshot was taken: ${messageOf(error)}`)
  }
  clearFailure(store, workTree)
  const [{ id }, skipped] = [begun.step, skippedIn(begun.snapshot)]
  const files = [...begun.snapshot.files.values()].filter(({ now }) => now).length
  if (json) printJson({ id, files, skipped })
  else {
    printOut(`Saved ${plural(files, 'uncommitted file')} as ${id}. To return to it: git safety-hooks restore ${id}`)
    if (skipped.length > 0) printOut(`Skipped ${describeSkipped(skipped)}`)
  }
  if (isPruningDue(store)) prune(store)
}
