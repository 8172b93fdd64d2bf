import { hooksThatAreOff } from '../git/hook-scripts.js'
import type { Repository } from '../git/repository.js'
import { loadPolicy } from '../policy/in-force.js'
import { hasRuntime, programCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'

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
