import { lstatSync } from 'node:fs'
import { attempt } from '../errors.js'
import type { Effect } from './effects.js'
import type { Setting } from './engine.js'
import { fileWrittenAt, inRealFolder, isFolder } from './places.js'
import { type Follow, type Host, type Invocation, pathFrom } from './shell/host.js'
import { isKnown, type Output, UNKNOWN } from './shell/values.js'
import { hasWildcards } from './shell/wildcards.js'
import { DISK_DEVICE, ENVIRONMENT_FILE } from './vocabulary/names.js'

class NeedsInspection extends Error {
  override name = 'NeedsInspection'
}

export function needsInspection(): never {
  throw new NeedsInspection()
}

const exists = (path: string): boolean => attempt(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined

/** Clears harmless effects with no git call and no inspector loaded. It can only clear, or throw `NeedsInspection`. */
export class FirstLook implements Host {
  readonly creates = new Set<string>()
  readonly unread = new Set<string>()
  /** Harmless unless protected, which the engine asks afterwards, since that takes more code. */
  readonly written = new Set<string>()
  /** Whether it has answered the shell with less than the inspector would know. */
  protected hasGuessed = false

  constructor(protected readonly setting: Setting) {}

  begin(_call: Invocation): void {}
  isFolder = (path: string): boolean => isFolder(path) || this.guess(false)
  isFile = (): boolean => this.guess(false)
  outputOf = (): string => this.guess(UNKNOWN)
  read = (): string => this.guess(UNKNOWN)
  glob = (): string[] => this.guess([])
  unreadable = needsInspection

  apply(effect: Effect, call: Invocation, _follow: Follow): Output | undefined {
    if (effect.kind === 'unread') this.unread.add(effect.what)
    else if (effect.kind === 'make-folder') this.noteFolder(pathFrom(call.cwd, effect.path))
    else if (effect.kind !== 'write') needsInspection()
    else if (effect.path !== '/dev/null') {
      const path = pathFrom(call.cwd, effect.path)
      if (!isKnown(path) || hasWildcards(effect.path) || DISK_DEVICE.test(path) || ENVIRONMENT_FILE.test(path))
        needsInspection()
      const real = fileWrittenAt(path)
      if (!exists(real)) this.creates.add(real)
      else if (effect.mode !== 'edit') needsInspection()
      this.written.add(inRealFolder(path)).add(real)
    }
    return undefined
  }

  protected guess<Answer>(answer: Answer): Answer {
    this.hasGuessed = true
    return answer
  }

  protected noteFolder(path: string): void {
    if (isKnown(path) && !exists(path)) this.creates.add(fileWrittenAt(path))
  }
}
