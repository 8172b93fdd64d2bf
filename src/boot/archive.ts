import { openSync, readSync } from 'node:fs'

// Named pieces in one file: the index's length in four bytes, the index, then the pieces.
// The index has a line `NAME START LENGTH` for each, and is searched as text, since a run needs few of them.

/** The bytes that a read gives are valid until the next read, of any archive. */
export interface Archive {
  names(): string[]
  read(name: string): Buffer | undefined
  /** The first half of a piece, if the second is the same. */
  readDoubled(name: string): Buffer | undefined
}

// Fresh memory for each piece would cost a hook more than the reading does.
let space = Buffer.allocUnsafeSlow(2 ** 19)
const COMPARED_AT_ONCE = 2 ** 15

/** Stays open, so that it outlives an upgrade that replaces the file. */
export function openArchive(file: string): Archive {
  const descriptor = openSync(file, 'r')
  const readAt = (start: number, length: number, into = 0): Buffer => {
    if (into + length > space.length) space = Buffer.allocUnsafeSlow(into + length)
    if (readSync(descriptor, space, into, length, start) < length) throw new Error(`${file} is cut short`)
    return space.subarray(into, into + length)
  }
  const indexLength = readAt(0, 4).readUInt32LE()
  const index = readAt(4, indexLength).toString()
  const find = (name: string): [start: number, length: number] | undefined => {
    const at = index.indexOf(`\n${name} `)
    const [, start, length] = index.slice(at, index.indexOf('\n', at + 1)).split(' ')
    return at < 0 ? undefined : [4 + indexLength + Number(start), Number(length)]
  }
  return {
    names: () => index.match(/^\S+/gm) ?? [],
    read(name) {
      const place = find(name)
      return place && readAt(...place)
    },
    readDoubled(name) {
      const [start, length] = find(name) ?? [0, 0]
      const half = readAt(start, length / 2)
      for (let at = 0; at < half.length; at += COMPARED_AT_ONCE) {
        const part = half.subarray(at, at + COMPARED_AT_ONCE)
        if (!part.equals(readAt(start + half.length + at, part.length, half.length))) return undefined
      }
      return length > 0 ? half : undefined
    },
  }
}

export function archiveOf(pieces: ReadonlyMap<string, Buffer>): Buffer {
  let lines = '\n'
  let start = 0
  for (const [name, { length }] of pieces) {
    lines += `${name} ${start} ${length}\n`
    start += length
  }
  const index = Buffer.from(lines)
  const length = Buffer.alloc(4)
  length.writeUInt32LE(index.length)
  return Buffer.concat([length, index, ...pieces.values()])
}
