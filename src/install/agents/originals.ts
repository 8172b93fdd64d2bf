import { rmSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import * as v from 'valibot'
import { AGENT_NAMES } from '../../catalog/catalog.js'
import { attempt } from '../../errors.js'
import { writeAtomically } from '../../fs/files.js'
import type { Repository } from '../../git/repository.js'
import { openStore, readDocument, writablePath } from '../../state/store.js'

const FILE = 'agents/originals.json'
/** Settings can hold tokens. */
const OWNER_ONLY = 0o600

const originalSchema = v.object({
  agent: v.picklist(AGENT_NAMES),
  /** From the git folder, so that the repository can move. */
  file: v.string(),
  /** The bytes in base64, before and after we wrote. Null where there was no file. */
  before: v.nullable(v.string()),
  after: v.string(),
  /** How many of the folders above the file we made. */
  foldersMade: v.number(),
})

/** What uninstall needs to put a settings file back byte for byte. `file` is absolute here. */
export type Original = v.InferOutput<typeof originalSchema>

export function readOriginals(repository: Repository): Original[] {
  // In a shared repository they may be another user's.
  const originals = attempt(() => readDocument(openStore(repository), FILE, v.array(originalSchema)), 'EACCES') ?? []
  return originals.map((original) => ({ ...original, file: resolve(repository.commonDir, original.file) }))
}

/** Replaces what is kept for a file, or with no `original` forgets it. */
export function keepOriginal(repository: Repository, file: string, original?: Original): void {
  const store = openStore(repository)
  const kept = [...readOriginals(repository).filter((other) => other.file !== file), ...(original ? [original] : [])]
  const stored = kept.map((one) => ({ ...one, file: relative(repository.commonDir, one.file) }))
  if (stored.length === 0) rmSync(join(store.folder, FILE), { force: true })
  else writeAtomically(writablePath(store, FILE), `${JSON.stringify(stored)}\n`, OWNER_ONLY)
}
