import { simpleGit } from 'simple-git'
import type { Repository } from '../../git/repository.js'
import type { ServerPolicy } from '../../hooks/server/policy.js'
import { isProtectedBranch } from '../../policy/branches.js'
import type { CommittedPolicy } from '../../policy/committed.js'
import type { PolicyInForce } from '../../policy/in-force.js'
import { POLICY_PATH, type Policy } from '../../policy/schema.js'
import { unknownKeysWarning } from '../../policy/unknown-keys.js'
import { type Check, fault, ok, warning } from '../check.js'
import { workTreePolicy } from '../first-policy.js'
import { newerSettingsCheck, openFilesCheck } from './policy-advice.js'

const OLDEST_GIT = { major: 2, minor: 39 }

export async function gitVersionCheck(repository: Repository): Promise<Check> {
  const { major, minor, patch } = await simpleGit(repository.cwd).version()
  const detail = `${major}.${minor}.${patch}`
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return ok('git', detail)
  return fault('git', detail, `upgrade git to ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later`)
}

function committedPolicyChecks({ warnings, source, unknownKeys }: CommittedPolicy, branch: string): Check[] {
  const [aboutKeys] = unknownKeysWarning(source, unknownKeys)
  return warnings.map((detail) =>
    detail === aboutKeys
      ? warning('policy', detail, 'upgrade safety-hooks')
      : fault('policy', detail, `correct ${POLICY_PATH} on ${branch}`),
  )
}

function unprotectedDefault(policy: Policy, branch: string): Check[] {
  const detail = `the default branch, ${branch}, is not protected`
  const fix = `list ${branch} in protected_branches`
  return isProtectedBranch(policy, branch) ? [] : [warning('policy', detail, fix)]
}

export function serverPolicyChecks(standing: ServerPolicy): Check[] {
  const { policy, source, committed, defaultBranch } = standing
  const checks = [...committedPolicyChecks(standing, defaultBranch), ...unprotectedDefault(policy, defaultBranch)]
  if (committed) return checks.length > 0 ? checks : [ok('policy', `valid, from ${source}`)]
  const fix = `run install in a clone, then commit and push ${POLICY_PATH}`
  return [...checks, warning('policy', `${defaultBranch} has none yet`, fix)]
}

export function policyChecks(repository: Repository, inForce: PolicyInForce): Check[] {
  const { policy, source, committed, defaultBranch } = inForce
  const name = 'policy'
  const checks = committedPolicyChecks(inForce, defaultBranch.name)
  const parsed = workTreePolicy(repository, inForce)
  if (parsed && 'problems' in parsed) {
    checks.push(...parsed.problems.map((detail): Check => fault(name, detail, 'correct that line')))
  } else if (!committed) {
    const fix = `${parsed ? '' : 'run install without --hooks-only, then '}commit ${POLICY_PATH} on ${defaultBranch.name}`
    checks.push(warning(name, `none is committed, so other clones do not share it`, fix))
  } else if (parsed && JSON.stringify(parsed.policy) !== JSON.stringify(policy)) {
    const fix = `pull, or have your edit approved and committed on ${defaultBranch.name}`
    checks.push(warning(name, `the file here differs from the one in force, from ${source}`, fix))
  }
  checks.push(...unprotectedDefault(policy, defaultBranch.name))
  if (committed && !defaultBranch.local) {
    const detail = `it follows ${defaultBranch.name}, which is no local branch; if that was renamed, it is out of date`
    checks.push(warning(name, detail, 'git remote set-head origin --auto'))
  }
  const advice =
    parsed && 'policy' in parsed ? [...openFilesCheck(repository, parsed), ...newerSettingsCheck(parsed)] : []
  return [...(checks.length > 0 ? checks : [ok(name, `valid, from ${source}`)]), ...advice]
}
