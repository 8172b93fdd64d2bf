import { lstatSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { attempt } from '../errors.js'
import { pathWithin } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { workTreeTargetMatcher } from '../policy/linked-targets.js'
import type { Policy } from '../policy/schema.js'
import { mayBeFlag, variableStop } from './bypass.js'
import type { Effect } from './effects.js'
import { ourFileKind, switchKeyIn } from './our-files.js'
import { fileWrittenAt, inRealFolder, workTreeRootOf } from './places.js'
import { type Follow, type Host, type Invocation, pathFrom } from './shell/host.js'
import { isKnown, type Output, UNKNOWN } from './shell/values.js'
import { hasWildcards } from './shell/wildcards.js'
import { teamStops } from './team-rules.js'
import { isRiskyGit, newRepositoryOf } from './vocabulary/git.js'
import { DISK_DEVICE, ENVIRONMENT_FILE } from './vocabulary/names.js'

/** Aliases can multiply even a short command. Past this the inspector, which is timed, takes over. */
const STEPS_LIMIT = 5_000

class NeedsInspection extends Error {
  override name = 'NeedsInspection'
}

export const isFolder = (path: string): boolean =>
  attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false
const exists = (path: string): boolean => attempt(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined

/** Clears a harmless command with no git call and no inspector loaded. It can only clear, or throw `NeedsInspection`. */
export class FirstLook implements Host {
  private steps = 0
  readonly creates = new Set<string>()
  readonly unread = new Set<string>()
  readonly isFolder = isFolder

  constructor(
    private readonly policy: Policy,
    private readonly project: Repository | undefined,
  ) {}

  begin(call: Invocation): void {
    const { rules } = this.policy.guard
    if (++this.steps > STEPS_LIMIT || !isKnown(call.program) || teamStops(rules, call).length > 0)
      throw new NeedsInspection()
  }

  apply(effect: Effect, call: Invocation, follow: Follow): Output | undefined {
    if (this.isRisky(effect, call)) throw new NeedsInspection()
    return effect.kind === 'xargs'
      ? follow({ kind: 'run', argv: [...effect.argv.map(withUnknown(effect)), UNKNOWN] })
      : undefined
  }

  isFile = (): boolean => false
  outputOf = (): string => UNKNOWN
  read = (): string => UNKNOWN
  glob = (): string[] => []

  unreadable(): void {
    throw new NeedsInspection()
  }

  private isRisky(effect: Effect, call: Invocation): boolean {
    switch (effect.kind) {
      case 'run':
      case 'script':
      case 'xargs':
        return false
      case 'make-folder':
        this.noteFolder(pathFrom(call.cwd, effect.path))
        return false
      case 'unread':
        this.unread.add(effect.what)
        return false
      case 'variable':
        return (
          mayBeFlag(effect.name, effect.value) || variableStop(this.policy, effect.name, effect.value) !== undefined
        )
      case 'git':
        if (/^(init|clone)$/.test(effect.git.subcommand))
          this.noteFolder([...effect.git.folders, newRepositoryOf(effect.git)].reduce(pathFrom, call.cwd))
        return isRiskyGit(effect.git) || (effect.git.subcommand !== 'commit' && !effect.git.args.every(isKnown))
      case 'write': {
        if (effect.path === '/dev/null') return false
        const path = pathFrom(call.cwd, effect.path)
        if (!isKnown(path) || hasWildcards(effect.path) || DISK_DEVICE.test(path) || ENVIRONMENT_FILE.test(path))
          return true
        const real = fileWrittenAt(path)
        if (!exists(real)) this.creates.add(real)
        const names = [...new Set([inRealFolder(path), real])]
        return (effect.mode !== 'edit' && exists(real)) || names.some((name) => this.mayBeProtected(name))
      }
      default:
        return true
    }
  }

  private noteFolder(path: string): void {
    if (isKnown(path) && !exists(path)) this.creates.add(fileWrittenAt(path))
  }

  private mayBeProtected(path: string): boolean {
    if (path.includes('.git/') || ourFileKind(path, this.project) || switchKeyIn(path)) return true
    const root = workTreeRootOf(dirname(path))
    if (root === undefined) return false
    return (
      root !== this.project?.cwd || workTreeTargetMatcher(this.project, this.policy, true)(pathWithin(root, path) ?? '')
    )
  }
}

function withUnknown({ placeholder }: { placeholder?: string }): (word: string) => string {
  return (word) => (placeholder ? word.replaceAll(placeholder, UNKNOWN) : word)
}
