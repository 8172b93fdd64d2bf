import { accessSync, constants } from 'node:fs'
import { dirname } from 'node:path'
import { Script } from 'node:vm'
import { writeAtomically } from '../fs/files.js'
import { checksum } from '../text/checksum.js'
import { archiveOf, openArchive } from './archive.js'

export type Compile = (name: string, source: string) => Script

/** Compiles from the bytecode that V8 made on an earlier run. If any was missing, it is saved when this run ends. */
export function cachingCompiler(pack: string): Compile {
  // V8 rejects bytecode from another version, or made under other flags.
  const engine = [process.version, process.arch, process.env.NODE_OPTIONS, ...process.execArgv].join(' ')
  const file = `${pack}.${checksum(engine)}.cache`
  const cache = unlessFailed(() => openArchive(file))
  // V8 crashes on damaged bytecode, and a checksum in JavaScript costs more than the cache saves.
  // So each piece is stored twice, and counts only if the halves agree.
  const read = (name: string): Buffer | undefined => {
    const both = unlessFailed(() => cache?.read(name))
    const bytecode = both?.subarray(0, both.length / 2)
    return bytecode && both?.subarray(bytecode.length).equals(bytecode) ? bytecode : undefined
  }
  const used = new Map<string, Script>()
  let isComplete = true
  const save = (): void => {
    accessSync(dirname(file), constants.W_OK)
    const pieces = new Map<string, Buffer>()
    for (const name of new Set([...(cache?.names() ?? []), ...used.keys()])) {
      const bytecode = used.get(name)?.createCachedData() ?? read(name)
      if (bytecode) pieces.set(name, Buffer.concat([bytecode, bytecode]))
    }
    writeAtomically(file, archiveOf(pieces))
  }
  return (name, source) => {
    const cachedData = read(name)
    const script = new Script(source, { filename: name, cachedData })
    used.set(name, script)
    if (isComplete && (!cachedData || script.cachedDataRejected)) {
      isComplete = false
      process.once('exit', () => unlessFailed(save))
    }
    return script
  }
}

// The cache only saves time, so no fault of it may matter.
function unlessFailed<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
