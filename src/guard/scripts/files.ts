import { dirname, join } from 'node:path'
import { pathWithin } from '../../fs/files.js'
import { isCache, isRebuiltByName } from '../../snapshots/file-kinds.js'
import { decodeText } from '../../text/decode.js'
import type { Effect } from '../effects.js'
import { bytesOf, type Disk, followed, statsOf, upwardsFrom } from '../loss/disk.js'
import { expandGlob } from '../loss/glob.js'
import type { World } from '../loss/world.js'
import { isKnown, UNKNOWN } from '../shell/values.js'
import { ENVIRONMENT_FILE } from '../vocabulary/names.js'

/** Anything longer is a bundle or generated, and nobody's hand-written script. */
const SCRIPT_BYTES_LIMIT = 256 * 1024
const SYSTEM_FOLDER = /^\/(usr|s?bin|etc|lib|opt|nix|snap)\//

/** Undefined for a file that is missing or cannot be read as a script. */
export type Read = (path: string) => string | undefined

const plain = (text: string): string => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n')

/** Scripts as they would be when the command reaches them, and as HEAD holds them. Paths are absolute. */
export class ScriptFiles {
  private readonly inHead = new Map<string, string | undefined>()

  /** Without a world, nothing counts as committed. */
  constructor(
    private readonly disk: Disk,
    private readonly world?: World,
  ) {}

  readonly current: Read = (path) => {
    const real = followed('/', path)
    if (!isKnown(real)) return undefined
    const written = this.disk.written.get(real)?.() ?? UNKNOWN
    if (written !== UNKNOWN) return plain(written)
    const source = this.disk.sourceOf(real)
    const bytes = (statsOf(source)?.size ?? 0) <= SCRIPT_BYTES_LIMIT ? bytesOf(source) : undefined
    return bytes && !bytes.includes(0) ? plain(decodeText(bytes)) : undefined
  }

  /** What nobody here writes by hand counts as committed: installed programs, build output, a person's own settings. */
  readonly committed: Read = (path) => {
    const real = followed('/', path)
    if (!this.world || !isKnown(real) || this.disk.written.has(real)) return undefined
    const repository = this.world.repositoryAt(dirname(real))
    const inner = repository && pathWithin(repository.root, real)
    const isHomeSetting = pathWithin(this.world.home, real)?.startsWith('.')
    const isInstalled = inner ? isCache(inner) : SYSTEM_FOLDER.test(real) || isHomeSetting || isCache(real)
    if (isInstalled || ENVIRONMENT_FILE.test(real)) return this.current(real)
    if (!repository || !inner) return undefined
    if (!this.inHead.has(real)) {
      const held = repository.tryAsk(['cat-file', 'blob', `HEAD:${inner}`])
      const isBuilt = (): boolean =>
        isRebuiltByName(dirname(inner).replace(/\bte?mp\b/g, '')) &&
        Boolean(repository.tryAsk(['check-ignore', `./${inner}`]))
      this.inHead.set(real, held === undefined ? (isBuilt() ? this.current(real) : undefined) : plain(held))
    }
    return this.inHead.get(real)
  }

  exists(path: string): boolean {
    return isKnown(path) && statsOf(path) !== undefined && !this.disk.isGone(path)
  }

  nearest(folder: string, name: string): string | undefined {
    const paths = isKnown(folder) ? [...upwardsFrom(folder)].map((above) => join(above, name)) : []
    return paths.find((path) => this.exists(path) || this.disk.written.has(path))
  }

  glob(pattern: string, folder: string): string[] {
    return expandGlob(pattern, folder, this.disk)
  }
}

/** One thing that a script would run. */
export interface Job {
  /** For messages, and to tell a test task. */
  name: string
  args: string[]
  effect: Effect
  /** It may be skipped, as a Makefile's target is when up to date. */
  undecided?: boolean
  isTrusted(): boolean
}
