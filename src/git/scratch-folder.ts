import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Repository } from './repository.js'

export function makeScratchFolder({ gitDir }: Repository): string {
  return mkdtempSync(join(existsSync(tmpdir()) ? tmpdir() : gitDir, 'safety-hooks-'))
}

export function withScratchFolder<Result>(repository: Repository, use: (folder: string) => Result): Result {
  const folder = makeScratchFolder(repository)
  try {
    return use(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
