import * as v from 'valibot'
import { text, textList } from '../fields.js'

export interface PublicKey {
  blob: Buffer
  comment: string
}

/** Reads a line of a `.pub` file. Undefined unless it holds a whole key, since a cut one would match no signature. */
export function parsePublicKey(line: string): PublicKey | undefined {
  const [, type, base64 = '', comment = ''] = line.trim().match(/^(\S+)\s+([A-Za-z\d+/]+=*)(?:\s+(.*))?$/) ?? []
  const blob = Buffer.from(base64, 'base64')
  // The blob is a row of fields, each with its length in front, and the first repeats the type.
  const fields: Buffer[] = []
  let end = 0
  while (end + 4 <= blob.length) {
    const start = end + 4
    end = start + blob.readUInt32BE(end)
    fields.push(blob.subarray(start, end))
  }
  return end === blob.length && fields.length > 1 && fields[0]?.toString() === type ? { blob, comment } : undefined
}

const publicKey = v.pipe(
  text,
  v.check(
    (line) => parsePublicKey(line) !== undefined,
    'must be the whole line of an SSH public key, as in ~/.ssh/id_ed25519.pub: "ssh-ed25519 AAAA... name"',
  ),
)

export const approverKeys = { approvers: textList([], publicKey) }
