import { join } from 'node:path'
import { Script } from 'node:vm'
import { openArchive } from './archive.js'
import { type Compile, cachingCompiler } from './code-cache.js'

// Node takes a third of a millisecond to require a file, and a hook needs dozens of the bundle's parts.
// So scripts/pack.mjs puts them in one archive, a few to a piece, and a piece is read only when it is first required.

interface Module {
  exports: unknown
}
type Part = (module: Module, require: typeof load, filename: string, dirname: string) => void
type Piece = Record<string, Part>

const file = join(__dirname, PACK_NAME)
const pack = openArchive(file)
const started = new Map<string, Module>()
const pieces = new Map<string, Piece>()
let compile: Compile = (filename, source) => new Script(source, { filename })

/** Stands in for `require` throughout the bundle, whose parts are named `./PIECE/PART`. */
export function load(name: string): unknown {
  let module = started.get(name)
  if (module) return module.exports
  const isPart = name.startsWith('./')
  module = { exports: isPart ? {} : require(name) }
  started.set(name, module)
  // A part that a damaged archive lacks must throw: a hook that does nothing passes everything.
  if (isPart) (pieceNamed(name.slice(0, name.lastIndexOf('/')))[name] as Part)(module, load, file, __dirname)
  return module.exports
}

function pieceNamed(name: string): Piece {
  const piece = pieces.get(name) ?? (compile(name, String(pack.read(name))).runInThisContext() as Piece)
  pieces.set(name, piece)
  return piece
}

export function cacheCode(): void {
  compile = cachingCompiler(file)
}
