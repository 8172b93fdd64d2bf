import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import type { Repository } from '../git/repository.js'
import { shellQuote } from '../text/shell-quote.js'
import { openStore, readDocument, stateFolderOf, writeDocument } from './store.js'

const FILE = 'installation.json'
const installationSchema = v.object({ version: v.string(), defaultBranch: v.string() })

export type Installation = v.InferOutput<typeof installationSchema>

export function readInstallation(repository: Repository): Installation | undefined {
  return readDocument(openStore(repository), FILE, installationSchema)
}

export function writeInstallation(repository: Repository, installation: Installation): void {
  writeDocument(openStore(repository), FILE, installation)
}

/** The copy of the program that the hooks run. */
export function runtimeFolderOf(repository: Repository): string {
  return `${stateFolderOf(repository)}/runtime`
}

export function hasRuntime(repository: Repository): boolean {
  return existsSync(`${runtimeFolderOf(repository)}/cli.cjs`)
}

/** The command-line program of this very bundle, also when it was loaded as a library. */
export function programFile(): string {
  return join(__dirname, 'cli.cjs')
}

/** How a message spells our command so that it runs as printed: the git alias once installed, else this program. */
export function ourCommand(repository: Repository | undefined): string {
  return repository && hasRuntime(repository) ? 'git safety-hooks' : programCommand()
}

export function programCommand(): string {
  return `node ${shellQuote(programFile())}`
}
