import { join } from 'node:path'
import { STATUS, statusLines } from '../../../git/status.js'
import { entriesOf } from '../disk.js'
import type { RepositoryModel } from './repository-model.js'

const UNTRACKED_LISTED = 2_000

/** Content that no commit holds. A deleted file is none: git can bring it back. */
export interface StatusEntry {
  /** The index differs from HEAD. */
  staged?: boolean
  /** The file differs from the index. */
  unstaged?: boolean
  untracked?: boolean
  unmerged?: boolean
  /** Marked with `git add -N`. */
  intended?: boolean
  /** An untracked folder with too many files to list. It stands for them all. */
  bulk?: boolean
  /** All of it would come from this very command. */
  fresh?: boolean
}

export interface WorkTreeStatus {
  changes: Map<string, StatusEntry>
  /** Ignored files, and ignored folders without what is in them. */
  ignored: Set<string>
  /** Staged deletions, each of which may be half of a rename. */
  deleted: string[]
  /** Includes deletions. */
  isDirty: boolean
  hasCommit: boolean
}

/** The status of one top-level entry, or of the whole work tree. Paths are absolute. */
export function readStatus(repository: RepositoryModel, scope?: string): WorkTreeStatus {
  // Submodules are left out: git would look into them with their own filters on.
  const args = [...STATUS, '--ignore-submodules=all', ...(scope ? ['--', `:(literal)${scope}`] : [])]
  const output = (!scope && repository.statusAhead()) || repository.ask(args)
  const hasCommit = !output.startsWith('# branch.oid (initial)')
  const status: WorkTreeStatus = { changes: new Map(), ignored: new Set(), deleted: [], isDirty: false, hasCommit }
  const folders: string[] = []
  for (const { kind, fields, path: name } of statusLines(output)) {
    if (kind === '#') continue
    const [code = kind] = fields
    const path = join(repository.root, name.endsWith('/') ? name.slice(0, -1) : name)
    status.isDirty ||= code !== '!'
    const [staged, unstaged] = [/^[MATU]/.test(code), /^.[MATU]/.test(code)]
    const change = { staged, unstaged, unmerged: /U|AA/.test(code), intended: code === '.A' }
    if (code === 'D.') status.deleted.push(path)
    if (code === '!') status.ignored.add(path)
    else if (code === '?' && name.endsWith('/')) folders.push(path)
    else if (code === '?') status.changes.set(path, { untracked: true })
    else if (change.staged || change.unstaged) status.changes.set(path, change)
  }
  for (const folder of folders) {
    const files = untrackedIn(folder, status.ignored)
    if (!files) status.changes.set(folder, { untracked: true, bulk: true })
    for (const file of files ?? []) status.changes.set(file, { untracked: true })
  }
  return status
}

/** As git lists them, where a nested repository is one entry. Undefined past the limit. */
function untrackedIn(folder: string, ignored: ReadonlySet<string>): string[] | undefined {
  const files: string[] = []
  const queue = [folder]
  for (const current of queue) {
    const entries = entriesOf(current)
    if (files.length + entries.length > UNTRACKED_LISTED) return undefined
    if (entries.some(({ name }) => name === '.git')) files.push(current)
    else {
      for (const entry of entries.filter(({ name }) => !ignored.has(join(current, name)))) {
        const list = entry.isDirectory() ? queue : files
        list.push(join(current, entry.name))
      }
    }
  }
  return files
}

/** Lines added and removed, by absolute path. Plumbing, so that no diff driver runs and the index is not refreshed. */
export function changedLines(repository: RepositoryModel, comparison: readonly string[]): Map<string, number> {
  const [command = '', ...rest] = comparison
  const flags = ['--numstat', '-z', '--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=all']
  const output = repository.tryAsk([command, ...flags, ...rest]) ?? ''
  // A rename has an empty name, then its old and its new one.
  const entries = output.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0[^\0]*\0)?([^\0]*)\0/g)
  return new Map(
    [...entries].map(([, added, removed, path = '']) => [
      join(repository.root, path),
      Number(added) + Number(removed) || 0,
    ]),
  )
}
