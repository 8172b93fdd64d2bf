import type { Repository } from '../../git/repository.js'
import type { Policy } from '../../policy/schema.js'
import { snapshotHealth } from '../../snapshots/health.js'
import { MEGABYTE } from '../../snapshots/store.js'
import { ourCommand } from '../../state/installation.js'
import { type Check, fault, ok, warning } from '../check.js'

export async function snapshotChecks(repository: Repository, policy: Policy): Promise<Check[]> {
  if (!repository.workTree) return []
  const { state, detail, bytes } = snapshotHealth(repository, policy)
  const [name, ours] = ['snapshots', ourCommand(repository)]
  if (state === 'failing') return [fault(name, detail, `remove the cause, then: ${ours} snapshot`)]
  if (state === 'off') return [{ name, status: policy.snapshots.enabled ? 'warning' : 'ok', detail: `off: ${detail}` }]
  if (bytes > policy.snapshots.total_megabytes * MEGABYTE)
    return [warning(name, `over the limit: ${detail}`, `${ours} snapshots prune`)]
  return [ok(name, detail)]
}
