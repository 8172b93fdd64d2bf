import { accessSync, constants, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const IN_MEMORY = '/dev/shm'
const ROOM_NEEDED = 2 * 2 ** 30

/** Linux's folder in memory, unless it is small or runs no programs, as in most containers. */
export function memoryFolder() {
  try {
    const { bavail, bsize } = statfsSync(IN_MEMORY)
    const trial = mkdtempSync(join(IN_MEMORY, 'safety-hooks-'))
    try {
      writeFileSync(join(trial, 'program'), '', { mode: 0o755 })
      accessSync(join(trial, 'program'), constants.X_OK)
    } finally {
      rmSync(trial, { recursive: true })
    }
    return bavail * bsize >= ROOM_NEEDED ? IN_MEMORY : undefined
  } catch {
    return undefined
  }
}
