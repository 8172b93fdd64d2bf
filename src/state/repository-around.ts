import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { realPathOf } from '../fs/files.js'
import { findRepository, type Repository } from '../git/repository.js'
import { hasRuntime } from './installation.js'

const LOCATE_TIMEOUT_MS = 1_500

/** The repository around a path that need not exist. Starts no git for an ordinary clone that holds our runtime. */
export function repositoryAround(path: string): Repository | undefined {
  for (let folder = realPathOf(path); ; folder = dirname(folder)) {
    const gitDir = join(folder, '.git')
    if (existsSync(gitDir)) {
      const plain = { cwd: folder, workTree: folder, gitDir, commonDir: gitDir }
      const isPlain = !process.env.GIT_DIR && realPathOf(gitDir) === gitDir && hasRuntime(plain)
      return isPlain ? plain : findRepository(folder, { timeoutMs: LOCATE_TIMEOUT_MS })
    }
    if (dirname(folder) === folder) return undefined
  }
}
