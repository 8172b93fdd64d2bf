import { fstatSync, readSync, writeFileSync } from 'node:fs'
import { sleep } from '../text/streams.js'
import { closing, openForWriting } from './files.js'

const SETTLE_MS = 250
/** On a full disk a tear stays, and is not waited on again for every line. */
let knownTear = ''

/** One appending write, so that parallel writers never interleave. A torn last line does not take this one with it. */
export function appendLine(file: string, line: string): void {
  closing(openForWriting(file, 'a+'), (log) => writeFileSync(log, `${endsTorn(log) ? '\n' : ''}${line}\n`))
}

// Another process's write shows a page at a time, so for a moment it looks torn too. A real tear does not grow.
function endsTorn(descriptor: number): boolean {
  const last = Buffer.alloc(1)
  for (let waited = 0; ; waited++) {
    const { ino, size } = fstatSync(descriptor)
    if (size === 0 || readSync(descriptor, last, 0, 1, size - 1) === 0 || last[0] === 0x0a) return false
    if (waited === SETTLE_MS) knownTear = `${ino}:${size}`
    if (knownTear === `${ino}:${size}`) return true
    sleep(1)
  }
}
