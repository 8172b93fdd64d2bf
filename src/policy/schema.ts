import * as v from 'valibot'
import { nameList, section, text, wholeNumber } from './fields.js'
import { POLICY_FOLDER } from './paths.js'
import { approverKeys } from './sections/approvers.js'
import { criticKeys } from './sections/critic.js'
import { gateKeys } from './sections/gate.js'
import { guardKeys } from './sections/guard.js'
import { snapshotKeys } from './sections/snapshots.js'

export { POLICY_FOLDER, POLICY_PATH, SENSOR_INVENTORY_PATH } from './paths.js'

// A pattern that no branch can match would protect nothing, silently.
const branchPattern = v.pipe(
  text,
  v.regex(/^[^\s\\:]+$/, 'must be a branch name or pattern with no spaces; write several as [main, master]'),
  v.transform((pattern) => pattern.replace(/^refs\/heads\//, '')),
)
const oneLine = v.pipe(text, v.regex(/^[^\n\0]+$/, 'must be one line; write several as a list'))

export const policySchema = v.strictObject(
  {
    version: v.optional(v.literal(1, 'must be 1; a higher version needs a newer safety-hooks'), 1),
    sandbox_branches: nameList(['rsi-sandbox-*', 'rsi-pareto-*'], branchPattern),
    protected_branches: nameList(['main', 'master'], branchPattern),
    production_remotes: nameList(['production', 'prod'], oneLine),
    forbidden_targets: nameList(['AGENTS.md', '00-Meta/', `${POLICY_FOLDER}/`, '11.11*'], oneLine),
    mass_deletion: section({
      files: v.optional(wholeNumber, 100),
      lines: v.optional(wholeNumber, 10_000),
      ignore: nameList([], oneLine),
    }),
    secrets: section({ enabled: v.optional(v.boolean('must be true or false'), false), ignore: nameList([], oneLine) }),
    ...approverKeys,
    ...guardKeys,
    ...snapshotKeys,
    ...gateKeys,
    ...criticKeys,
  },
  'must be a group of keys, such as "version: 1"',
)

/** Keys are spelled as in the file. */
export type Policy = v.InferOutput<typeof policySchema>

export function defaultPolicy(defaultBranch?: string): Policy {
  const policy = v.parse(policySchema, {})
  if (defaultBranch && !policy.protected_branches.includes(defaultBranch)) policy.protected_branches.push(defaultBranch)
  return policy
}
