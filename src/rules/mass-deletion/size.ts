import type { Deletion } from '../../git/losses.js'
import type { Policy } from '../../policy/schema.js'

export interface DeletionSize {
  files: number
  lines: number
}

export function sizeOf(losses: readonly Deletion[]): DeletionSize {
  return {
    files: losses.reduce((sum, loss) => sum + (loss.to === null ? 1 : 0), 0),
    lines: losses.reduce((sum, loss) => sum + loss.lines, 0),
  }
}

export function isMassDeletion({ mass_deletion: limit }: Policy, size: DeletionSize): boolean {
  return size.files > limit.files || size.lines > limit.lines
}
