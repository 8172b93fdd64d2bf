import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import * as v from 'valibot'
import { attempt, UserError } from '../errors.js'
import { appendLine } from '../fs/append-line.js'
import { readIfPresent, writeAtomically } from '../fs/files.js'
import { system } from '../fs/system.js'
import type { Repository } from '../git/repository.js'

export const FORMAT_VERSION = 1

/** A state folder whose format this release can read. It need not exist until something is written. */
export interface Store {
  folder: string
}

export function stateFolderOf(repository: Repository): string {
  return `${repository.commonDir}/safety-hooks`
}

export function openStore(repository: Repository): Store {
  return openStoreAt(stateFolderOf(repository))
}

export function openStoreAt(folder: string): Store {
  const format = Number(readIfPresent(`${folder}/format`)?.toString() ?? FORMAT_VERSION)
  if (format > FORMAT_VERSION) {
    throw new UserError(
      `The state in ${folder} has format ${format}, from a newer safety-hooks; this one reads format ${FORMAT_VERSION}. ` +
        'Nothing was changed. Upgrade safety-hooks.',
    )
  }
  return { folder }
}

/** The path of a file in the store, which is created and marked with its format if it is new. */
export function writablePath(store: Store, name: string): string {
  const marker = `${store.folder}/format`
  if (!existsSync(marker)) writeAtomically(marker, `${FORMAT_VERSION}\n`)
  return join(store.folder, name)
}

export function appendRecord(store: Store, name: string, record: object): void {
  appendLine(writablePath(store, name), JSON.stringify(record))
}

/** The records of a JSON Lines file, oldest first. A torn or foreign line costs only that line. */
export function readRecords<Shape>(store: Store, name: string, schema: v.GenericSchema<unknown, Shape>): Shape[] {
  const lines = readIfPresent(join(store.folder, name))?.toString().split('\n') ?? []
  return lines
    .filter(Boolean)
    .map((line) => parseJson(line, schema))
    .filter((record) => record !== undefined)
}

export function writeDocument(store: Store, name: string, document: object): void {
  writeAtomically(writablePath(store, name), `${JSON.stringify(document)}\n`)
}

/** Undefined when the file is missing or damaged. */
export function readDocument<Shape>(
  store: Store,
  name: string,
  schema: v.GenericSchema<unknown, Shape>,
): Shape | undefined {
  const bytes = readIfPresent(join(store.folder, name))
  return bytes && parseJson(bytes.toString(), schema)
}

/** Undefined unless the text is JSON of that shape. */
export function parseJson<Shape>(text: string, schema: v.GenericSchema<unknown, Shape>): Shape | undefined {
  const result = attempt(() => v.safeParse(schema, JSON.parse(text)))
  return result?.success ? result.output : undefined
}

/** Where state lives outside a repository: the folder in use, then the default that another shell may be using. */
export function userStateFolders(): [inUse: string, usual: string] {
  const chosen = process.env.XDG_STATE_HOME
  const usual = join(system().homedir(), '.local/state/safety-hooks')
  return [chosen && isAbsolute(chosen) ? join(chosen, 'safety-hooks') : usual, usual]
}
