import { openSync, readSync } from 'node:fs'

// Named pieces in one file: the index's length in four bytes, the index, then the pieces.
// The index has a line `NAME START LENGTH` for each, and is searched as text, since a run needs few of them.

export interface Archive {
  names(): string[]
  /** The bytes are valid until the next read. */
  read(name: string): Buffer | undefined
}

/** Stays open, so that it outlives an upgrade that replaces the file. */
export function openArchive(file: string): Archive {
  const descriptor = openSync(file, 'r')
  // Fresh memory for each piece would cost a hook more than the reading does.
  let space = Buffer.allocUnsafeSlow(2 ** 18)
  const readAt = (start: number, length: number): Buffer => {
    if (length > space.length) space = Buffer.allocUnsafeSlow(length)
    if (readSync(descriptor, space, 0, length, start) < length) throw new Error(`${file} is cut short`)
    return space.subarray(0, length)
  }
  const indexLength = readAt(0, 4).readUInt32LE()
  const index = readAt(4, indexLength).toString()
  return {
    names: () => index.match(/^\S+/gm) ?? [],
    read(name) {
      const at = index.indexOf(`\n${name} `)
      if (at < 0) return undefined
      const [, start, length] = index.slice(at, index.indexOf('\n', at + 1)).split(' ')
      return readAt(4 + indexLength + Number(start), Number(length))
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
