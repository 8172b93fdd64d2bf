import { sha256 } from '@noble/hashes/sha2.js'
import type { Stakes } from '../verdict.js'

const ID_PREFIX_LENGTH = 4
const ID_LENGTH = 10

// Not node:crypto, which takes longer to load than a stop takes to record.
function digest(text: string): string {
  return Buffer.from(sha256(Buffer.from(text))).toString('hex', 0, 16)
}

/** The same for two spellings only where spacing cannot change the meaning. */
export function fingerprintOf(command: string): string {
  return digest(/['"\\\n]/.test(command.trim()) ? command.trim() : command.trim().replace(/[ \t]+/g, ' '))
}

export function hashedStakes(stakes: Stakes): Stakes {
  return Object.fromEntries(Object.entries(stakes).map(([key, amount]) => [digest(key).slice(0, 16), amount]))
}

/** An id starts as its command's fingerprint does, so that finding it reads few files. */
export function newStopId(fingerprint: string): string {
  const unique = digest(`${process.pid} ${Date.now()} ${Math.random()}`)
  return `${fingerprint.slice(0, ID_PREFIX_LENGTH)}${unique}`.slice(0, ID_LENGTH)
}

export function mayHoldStop(fingerprint: string, id: string): boolean {
  return fingerprint.slice(0, ID_PREFIX_LENGTH) === id.slice(0, ID_PREFIX_LENGTH)
}
