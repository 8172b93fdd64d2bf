import { messageOf } from '../errors.js'
import { listRefs } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { serverPolicy } from '../hooks/server/policy.js'
import type { CommittedPolicy } from '../policy/committed.js'
import { loadPolicy } from '../policy/in-force.js'
import type { Policy } from '../policy/schema.js'
import { type Check, fault } from './check.js'
import { agentChecks } from './checks/agents.js'
import { gateChecks } from './checks/gate.js'
import { guardianChecks } from './checks/guardian.js'
import { hookChecks } from './checks/hooks.js'
import { gitVersionCheck, policyChecks, serverPolicyChecks } from './checks/policy.js'
import { sensorChecks } from './checks/sensors.js'
import { snapshotChecks } from './checks/snapshots.js'
import { rolesOf } from './roles.js'

export interface Diagnosis {
  ok: boolean
  policy: Policy
  policySource: string
  checks: Check[]
}

type Areas = Record<string, (repository: Repository, policy: Policy) => Promise<Check[]>>

const git: Areas[string] = async (repository) => [await gitVersionCheck(repository)]

export async function diagnose(repository: Repository): Promise<Diagnosis> {
  if (!rolesOf(repository).client) {
    const standing = await serverPolicy(repository, listRefs(repository, ['refs/heads']))
    return examineAll(repository, standing, {
      git,
      policy: async () => serverPolicyChecks(standing),
      hooks: hookChecks,
    })
  }
  const inForce = await loadPolicy(repository)
  return examineAll(repository, inForce, {
    git,
    policy: async () => policyChecks(repository, inForce),
    hooks: hookChecks,
    agents: agentChecks,
    snapshots: snapshotChecks,
    gate: gateChecks,
    guardian: guardianChecks,
    sensors: sensorChecks,
  })
}

async function examineAll(repository: Repository, inForce: CommittedPolicy, areas: Areas): Promise<Diagnosis> {
  const checks: Check[] = []
  for (const [name, examine] of Object.entries(areas)) {
    const failed = (error: unknown): Check[] => [fault(name, `could not be checked: ${messageOf(error)}`)]
    checks.push(...(await examine(repository, inForce.policy).catch(failed)))
  }
  return {
    ok: checks.every(({ status }) => status !== 'fault'),
    policy: inForce.policy,
    policySource: inForce.source,
    checks,
  }
}
