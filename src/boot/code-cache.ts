import { accessSync, constants } from 'node:fs'
import { dirname } from 'node:path'
import { Script } from 'node:vm'
import { attempt } from '../errors.js'
import { writeAtomically } from '../fs/files.js'
import { checksum } from '../text/checksum.js'
import { archiveOf, openArchive } from './archive.js'

export type Compile = (name: string, source: string) => Script

/** The piece that lists the kinds of run that have added to the cache. */
const KINDS = 'kinds'
const MOST_KINDS = 40

/**
 * Compiles from the bytecode that V8 made on earlier runs. V8 compiles a function only when it is called, so each new
 * kind of run, known by the pieces that it loads, adds its own when it ends. It only saves time, so no fault of it matters.
 */
export function cachingCompiler(pack: string): Compile {
  // V8 rejects bytecode from another version, or made under other flags.
  const engine = [process.version, process.arch, process.env.NODE_OPTIONS, ...process.execArgv].join(' ')
  const file = `${pack}.${checksum(engine)}.cache`
  const cache = attempt(() => openArchive(file))
  // V8 crashes on damaged bytecode, and a checksum in JavaScript costs more than the cache saves.
  // So each piece is stored twice, and counts only if the halves agree.
  const read = (name: string): Buffer | undefined => attempt(() => cache?.readDoubled(name))
  const used = new Map<string, Script>()
  let isComplete = true
  const save = (): void => {
    const kinds = read(KINDS)?.toString().split(' ') ?? []
    const kind = `${used.size}:${[...used.keys()].at(-1)}`
    if (isComplete && (kinds.includes(kind) || kinds.length >= MOST_KINDS)) return
    accessSync(dirname(file), constants.W_OK)
    const pieces = new Map<string, Buffer>()
    const keep = (name: string, bytes: Buffer | undefined): unknown =>
      bytes && pieces.set(name, Buffer.concat([bytes, bytes]))
    for (const name of new Set([...(cache?.names() ?? []), ...used.keys()]))
      keep(name, used.get(name)?.createCachedData() ?? read(name))
    keep(KINDS, Buffer.from([...new Set([...kinds, kind])].join(' ')))
    writeAtomically(file, archiveOf(pieces))
  }
  process.on('exit', () => attempt(save))
  return (name, source) => {
    const cachedData = read(name)
    const script = new Script(source, { filename: name, cachedData })
    used.set(name, script)
    if (!cachedData || script.cachedDataRejected) isComplete = false
    return script
  }
}
