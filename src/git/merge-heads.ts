import { join } from 'node:path'
import { readIfPresent } from '../fs/files.js'
import type { Repository } from './repository.js'
import { splitLines } from './run.js'

/** The other sides of the merge in progress, if there is one. */
export function mergeHeads(repository: Repository): string[] {
  return splitLines(readIfPresent(join(repository.gitDir, 'MERGE_HEAD'))?.toString())
}
