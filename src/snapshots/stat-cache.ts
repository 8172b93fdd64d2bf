import type { Stats } from 'node:fs'
import { readIfPresent } from '../fs/files.js'
import { checksum } from '../text/checksum.js'
import { type SnapshotStore, writeStoreFile } from './store.js'

/** A file can change again within one tick of its clock and keep its times, so a change this recent is not trusted. */
const TICK_MS = { fine: 20, wholeSeconds: 2_000 }

/** What the last snapshot of a worktree worked out, each with a stamp of the files that it was worked out from. */
export class StatCache {
  private readonly name: string
  private readonly startedAt = Date.now()
  private readonly old = new Map<string, string>()
  private readonly used = new Map<string, string>()
  private isChanged = false

  constructor(
    private readonly store: SnapshotStore,
    workTree: string,
  ) {
    this.name = `cache/${checksum(workTree)}`
    const fields = readIfPresent(`${store.folder}/${this.name}`)?.toString().split('\0') ?? []
    if (fields.pop() !== workTree) return
    for (let at = 0; at + 1 < fields.length; at += 2) this.old.set(fields[at] as string, fields[at + 1] as string)
  }

  /** Empty, and so never matched, when a file changed too recently. */
  stampOf(...files: (Stats | undefined)[]): string {
    const isRecent = ({ ctimeMs }: Stats): boolean =>
      ctimeMs > this.startedAt - (ctimeMs % 1_000 === 0 ? TICK_MS.wholeSeconds : TICK_MS.fine)
    if (files.some((stats) => stats && isRecent(stats))) return ''
    return files.map((stats) => (stats ? `${stats.ino},${stats.size},${stats.mtimeMs},${stats.ctimeMs}` : '-')).join()
  }

  /** With no stamp, the last value, however stale. */
  get(key: string, stamp?: string): string | undefined {
    const entry = this.old.get(key)
    if (entry === undefined || stamp === '' || (stamp && !entry.startsWith(`${stamp} `))) return undefined
    this.used.set(key, entry)
    return entry.slice(entry.indexOf(' ') + 1)
  }

  set(key: string, stamp: string, value: string): string {
    this.used.set(key, `${stamp} ${value}`)
    this.isChanged ||= this.old.get(key) !== this.used.get(key)
    return value
  }

  /** After a snapshot that did not finish, entries that it never reached are still good. */
  save(workTree: string, isWhole: boolean): void {
    if (!this.isChanged) return
    const entries = isWhole ? this.used : new Map([...this.old, ...this.used])
    writeStoreFile(this.store, this.name, [...[...entries].flat(), workTree].join('\0'))
  }
}
