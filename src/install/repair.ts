import { join } from 'node:path'
import { tryLock } from '../fs/lock.js'
import { requireRepository } from '../git/repository.js'
import { safeguardContext } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { openStore } from '../state/store.js'
import { applyAll } from './file-steps.js'
import { planWiring } from './wiring.js'

/** Run by reference-transaction when it finds that another tool has evicted a hook, or that the repository has moved. */
export async function repairHooks(): Promise<void> {
  const repository = requireRepository(process.cwd())
  const release = tryLock(join(openStore(repository).folder, 'mend.lock'))
  if (!release) return
  try {
    const steps = planWiring(repository)
    if (steps.length === 0) return
    await applyAll(steps)
    const done = steps.map(({ description }) => description).join('; ')
    // Safeguard 07-hook-mended: until now a hook was off, and nothing else says so.
    safeguardTriggered('07-hook-mended', `safety-hooks put its hooks back: ${done}`, safeguardContext(repository))
  } finally {
    release()
  }
}
