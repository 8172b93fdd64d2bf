import type { Repository } from '../git/repository.js'
import { loadPolicy } from '../policy/in-force.js'
import type { Policy } from '../policy/schema.js'
import { flagOf } from '../policy/variables.js'
import type { SafeguardContext } from '../safeguards/context.js'
import { safeguardContext } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { ourCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'
import type { Obstacle } from './decision.js'
import { featureNamed } from './feature.js'

export function enableCommand(repository: Repository | undefined): string {
  return `${ourCommand(repository)} gate enable --reason 'what was checked' --yes`
}

// State that cannot be read, such as a newer format's, is one cause of a closed gate, and must not hide the message.
export async function readablePolicy(repository: Repository | undefined): Promise<Policy | undefined> {
  return repository && (await loadPolicy(repository).catch(() => undefined))?.policy
}

export function logClosedGate(name: string, obstacles: readonly Obstacle[], context?: SafeguardContext): void {
  // Safeguard 14-gate-closed: automation that tries to run while it is off leaves no other trace.
  safeguardTriggered('14-gate-closed', `${name}: ${obstacles.map(({ cause }) => cause).join(', ')}`, context)
}

/** Logs a closed gate, and words why it is closed and how to open it. */
export async function reportClosedGate(
  repository: Repository | undefined,
  feature: string,
  obstacles: readonly Obstacle[],
): Promise<string> {
  const policy = await readablePolicy(repository)
  logClosedGate(feature, obstacles, repository && policy && safeguardContext(repository))

  const preconditions = policy ? featureNamed(policy, feature).preconditions : []
  const steps = [
    ...(obstacles.some(({ cause }) => cause === 'flag_not_set')
      ? [`  A person enables it with:  export ${flagOf(feature)}=enabled`]
      : []),
    ...(obstacles.some(({ resettable }) => resettable)
      ? [`  A person reopens it with:  ${enableCommand(repository)}`]
      : []),
  ]
  const paragraphs = [
    [`safety-hooks: the gate is closed for ${feature}`, ...obstacles.map(({ why }) => `  ${why}`)],
    preconditions.length > 0 ? ['  Preconditions:', ...preconditions.map((item) => `    - ${item.trim()}`)] : [],
    steps,
  ]
  return paragraphs.flatMap((lines) => (lines.length > 0 ? lines.map(printable).join('\n') : [])).join('\n\n')
}
