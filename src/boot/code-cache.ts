import { accessSync, constants, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { Script } from 'node:vm'
import { hasValidChecksum, writeWithChecksum } from '../fs/checksummed-file.js'
import { checksum } from '../text/checksum.js'
import { archiveOf, openArchive } from './archive.js'

export type Compile = (name: string, source: string) => Script

/** Compiles from the bytecode that V8 made on an earlier run. If any was missing, it is saved when this run ends. */
export function cachingCompiler(pack: string): Compile {
  // V8 rejects bytecode from another version, or made under other flags.
  const engine = [process.version, process.arch, process.env.NODE_OPTIONS, ...process.execArgv].join(' ')
  const file = `${pack}.${checksum(engine)}.cache`
  const cache = unlessFailed(() => openArchive(file))
  const used = new Map<string, Script>()
  let isComplete = true
  const save = (): void => {
    accessSync(dirname(file), constants.W_OK)
    // The seal is too slow to check on every start, but damage must not be saved under a new one.
    if (cache && !hasValidChecksum(file)) {
      rmSync(file)
      return
    }
    const pieces = new Map<string, Buffer>()
    for (const name of new Set([...(cache?.names() ?? []), ...used.keys()])) {
      const bytecode = used.get(name)?.createCachedData() ?? unlessFailed(() => cache?.read(name))
      if (bytecode) pieces.set(name, bytecode)
    }
    writeWithChecksum(file, archiveOf(pieces))
  }
  return (name, source) => {
    const cachedData = unlessFailed(() => cache?.read(name))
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
