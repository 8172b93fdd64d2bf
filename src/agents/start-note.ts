import { waitingItems } from '../critic/queue.js'
import { hooksThatAreOff } from '../git/hook-scripts.js'
import type { Repository } from '../git/repository.js'
import { waitingStops } from '../guard/confirmations/storage.js'
import { loadPolicy } from '../policy/in-force.js'
import { policyFor } from '../policy/shortcut.js'
import { historyOf, openLosses } from '../snapshots/report.js'
import { hasRuntime, ourCommand, programCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'
import { plural } from '../text/words.js'

/** What has stopped protecting an installed repository. A hook that is off cannot say so itself. */
export async function noteOnFaults(project: Repository): Promise<string | undefined> {
  if (!hasRuntime(project)) return undefined
  const off = hooksThatAreOff(project)
  const faults = [
    ...(off.length > 0 ? [`These git hooks are off in this repository: ${off.join(', ')}.`] : []),
    ...(await loadPolicy(project)).warnings,
  ]
  if (faults.length === 0) return undefined
  // The alias may have gone with the hooks.
  const lines = [...faults, `The cause and the fix are shown by: ${programCommand()} doctor`]
  return lines.map((line) => `safety-hooks: ${printable(line)}`).join('\n')
}

/** What earlier runs left for a person, who may not think of asking. */
export async function noteOnWhatWaits(project: Repository): Promise<string | undefined> {
  const some = ({ length }: readonly unknown[], noun: string, rest = ''): string[] =>
    length > 0 ? [`${plural(length, noun)}${rest}`] : []
  const waiting = [
    ...some(waitingStops(project), 'stopped command'),
    ...some(openLosses(historyOf(project, await policyFor(project))), 'step', ' that lost work'),
    ...some(waitingItems(project), 'change', " in the Critic's queue"),
  ]
  if (waiting.length === 0) return undefined
  return `safety-hooks: waiting for the user: ${waiting.join(', ')}. Listed by: ${ourCommand(project)} status`
}
