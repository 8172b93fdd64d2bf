import { readFileSync } from 'node:fs'
import { checksum } from '../text/checksum.js'
import { writeAtomically } from './files.js'

const CHECKSUM_LENGTH = 8

/** Writes `content` and then its checksum, so that damage can be told later. */
export function writeWithChecksum(file: string, content: Buffer): void {
  writeAtomically(file, Buffer.concat([content, Buffer.from(checksum(content))]))
}

export function hasValidChecksum(file: string): boolean {
  try {
    const bytes = readFileSync(file)
    return bytes.subarray(-CHECKSUM_LENGTH).toString() === checksum(bytes.subarray(0, -CHECKSUM_LENGTH))
  } catch {
    return false
  }
}
