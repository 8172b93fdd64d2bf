import { join } from 'node:path'
import { namesIn } from '../fs/files.js'
import { configFlag } from '../git/config.js'
import type { Repository } from '../git/repository.js'

/** Which hooks a repository needs. A bare one with linked worktrees is both. */
export interface Roles {
  server: boolean
  client: boolean
}

export function rolesOf(repository: Repository): Roles {
  const server = configFlag(repository, 'core.bare')
  const hasWorktrees = namesIn(join(repository.commonDir, 'worktrees')).length > 0
  return { server, client: !server || hasWorktrees || repository.workTree !== undefined }
}
