import { type Change, objectIdOf } from '../git/changes.js'
import type { Line } from '../git/hunks.js'
import type { GitPlace } from '../git/run.js'
import { policyNamed } from '../policy/committed.js'
import { defaultPolicy, POLICY_FOLDER, POLICY_PATH, type Policy, SENSOR_INVENTORY_PATH } from '../policy/schema.js'
import type { Finding, ScannedFile } from '../scan/finding.js'
import { type Loosening, loosenings } from './loosening.js'

export const POLICY_CHANGE = 'policy-change'
export const INVALID_POLICY = 'invalid-policy'

// In any case, since on macOS and Windows another spelling is the same folder.
const isPolicyFile = (path: string): boolean =>
  path !== SENSOR_INVENTORY_PATH && `${path.toLowerCase()}/`.startsWith(`${POLICY_FOLDER}/`)

function lineOf(file: ScannedFile | undefined, { key, item }: Partial<Loosening> = {}): number {
  const lines = [...(file?.added ?? []), ...(file?.removed ?? [])]
  const holding = (word = ''): Line | undefined => lines.find(({ text }) => word !== '' && text.includes(word))
  return (holding(key?.split('.').at(-1)) ?? holding(item) ?? lines[0])?.number ?? 1
}

/** A finding for each changed file of the policy, and one for each way in which the policy is loosened. */
export async function policyFindings(
  place: GitPlace,
  inForce: Policy,
  changes: readonly Change[],
  files: readonly ScannedFile[],
): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const { path, from, to } of changes.filter((change) => isPolicyFile(change.path))) {
    const file = files.find((candidate) => candidate.path === path)
    const report = (check: string, message: string, loosening?: Loosening): void => {
      findings.push({ check, severity: 'needs-person', file: path, line: lineOf(file, loosening), message })
    }
    report(POLICY_CHANGE, 'This changes the policy.')
    if (path !== POLICY_PATH) continue
    const before = from && (await policyNamed(place, objectIdOf(from)))
    const after = (to && (await policyNamed(place, objectIdOf(to)))) || { policy: defaultPolicy() }
    if ('problems' in after) {
      report(INVALID_POLICY, `The new policy is invalid. ${after.problems[0]}`)
      continue
    }
    for (const loosening of loosenings(before && 'policy' in before ? before.policy : inForce, after.policy)) {
      report('loosened-policy', `The policy is loosened: ${loosening.key} ${loosening.how}.`, loosening)
    }
  }
  return findings
}
