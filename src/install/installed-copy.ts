import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { UserError } from '../errors.js'
import type { Repository } from '../git/repository.js'
import { stateFolderOf } from '../state/store.js'

/** Runs the program that the hooks run, which may be another version than this one. */
export function runInstalledCopy(repository: Repository, args: readonly string[]): void {
  const { status } = spawnSync('sh', [join(stateFolderOf(repository), 'run'), ...args], {
    cwd: repository.cwd,
    stdio: 'inherit',
  })
  if (status !== 0)
    throw new UserError('The installed copy of safety-hooks failed. Run install without --hooks-only to replace it.')
}
