import { bypassStop } from '../bypass.js'
import type { Effect } from '../effects.js'
import { describeEffect } from '../judgement.js'
import { withoutQuoting } from '../quoting-slip.js'
import { effectsOfCode } from '../scripts/code.js'
import { ScriptFiles } from '../scripts/files.js'
import { isScript, Scripts } from '../scripts/follow.js'
import { makeJobs } from '../scripts/make.js'
import { packageJobs } from '../scripts/package-scripts.js'
import { fileJobs } from '../scripts/script-file.js'
import { isTeams } from '../scripts/trust.js'
import type { Follow, Host, Invocation } from '../shell/host.js'
import { Scope } from '../shell/scope.js'
import { Shell } from '../shell/shell.js'
import { type Output, shown } from '../shell/values.js'
import { teamStops } from '../team-rules.js'
import { statsOf } from './disk.js'
import { judgeFind } from './find.js'
import { judgeGit } from './git/judge-git.js'
import { expandGlob } from './glob.js'
import { outputOf } from './outputs.js'
import { judgeRemoval } from './removal.js'
import { dropDatabase, judgeSql } from './sql.js'
import { judgeVariable } from './variables.js'
import { World } from './world.js'
import { judgeMirror, judgePatch, judgeTransfer, judgeWrite, makeFolder, makeLink } from './writing.js'
import { judgeXargs } from './xargs.js'

/** Hands each effect to whoever can tell what it would lose. */
export class Inspector implements Host {
  private readonly scripts: Scripts

  constructor(
    private readonly world: World,
    private readonly forgivesSlips = true,
  ) {
    const files = new ScriptFiles(world.disk, world)
    this.scripts = new Scripts(world, (effect, call) => {
      if (effect.kind === 'make') return makeJobs(effect, call, files)
      return effect.kind === 'package-script'
        ? packageJobs(effect, call, files)
        : fileJobs(effect, call, files, world.home)
    })
  }

  begin(call: Invocation): void {
    this.scripts.count(call)
    this.world.trail.set(call, [])
    for (const stop of teamStops(this.world.policy.guard.rules, call)) this.world.stop(call, stop)
  }

  apply(effect: Effect, call: Invocation, follow: Follow): Output | undefined {
    const { world } = this
    world.trail.get(call)?.push(describeEffect(effect))
    if (effect.kind === 'xargs') return judgeXargs(call, effect, follow)
    if (isScript(effect)) return this.scripts.follow(effect, call, follow)
    const earlier = world.findings.length
    this.judge(effect, call, follow)
    if ('byRedirection' in effect) for (const finding of world.findings.slice(earlier)) finding.byRedirection = true
    return undefined
  }

  outputOf(call: Invocation): string {
    return outputOf(this.world, call)
  }

  glob(pattern: string, cwd: string): string[] {
    return expandGlob(pattern, cwd, this.world.disk)
  }

  read(path: string): string {
    return this.world.disk.read(path)
  }

  isFolder(path: string): boolean {
    return this.world.disk.isFolder(path)
  }

  isFile(path: string): boolean {
    return statsOf(path)?.isFile() === true && !this.world.disk.isGone(path)
  }

  unreadable(cause: string, unparsed?: string): void {
    if (unparsed && this.forgivesSlips && this.isHarmlessSlip(unparsed))
      this.world.unread.add('text that cannot be parsed')
    else this.world.stop(undefined, { rule: 'unreadable', loss: cause, stakes: {} })
  }

  /** Whether text that cannot be parsed has nothing destructive in it. The shell will refuse it, and the agent try again. */
  private isHarmlessSlip(text: string): boolean {
    const trial = new World(this.world)
    new Shell(new Inspector(trial, false)).process(withoutQuoting(text), new Scope(trial.cwd))
    // Without its quotes, a path may not be the one that was meant.
    const removes = [...trial.trail].some(
      ([call, effects]) => !call.script && /^remove .*recursively$/m.test(effects.join('\n')),
    )
    return !removes && trial.findings.length + trial.awaitingPolicy.length + trial.awaitingCode.length === 0
  }

  private judge(effect: Effect, call: Invocation, follow: Follow): unknown {
    const { world } = this
    switch (effect.kind) {
      case 'remove':
        return judgeRemoval(world, call, effect)
      case 'write':
        return judgeWrite(world, call, effect)
      case 'make-folder':
        return makeFolder(world, call, effect.path)
      case 'link':
        return makeLink(world, call, effect)
      case 'copy':
      case 'move':
        return judgeTransfer(world, call, effect)
      case 'mirror':
        return judgeMirror(world, call, effect)
      case 'patch':
        return judgePatch(world, call, effect)
      case 'find':
        return judgeFind(world, call, effect.args, follow)
      case 'git':
        return judgeGit(world, call, effect.git, follow)
      case 'sql':
        return judgeSql(world, call, effect)
      case 'drop-database':
        return dropDatabase(world, call, effect.name)
      case 'code':
        world.unread.add(`the ${effect.language} code beyond its plain calls`)
        return effectsOfCode(effect, world.home).map((next) => follow(next))
      case 'undo':
        return world.awaitingCode.push(async () => (await import('./undo.js')).judgeUndo(world, call, effect))
      case 'bypass':
        return world.stop(call, { ...bypassStop(effect.how), safer: effect.safer, variant: effect.variant })
      case 'unread':
        return world.unread.add(effect.what)
      case 'variable':
        return judgeVariable(world, call, effect)
      case 'wipe': {
        if (effect.routine && isTeams(call)) return world.unread.add(call.program)
        const stakes = { [`wipe:${call.cwd}:${shown(call.argv.join(' '))}`]: 1 }
        const loss = `This would destroy ${effect.loss}.`
        return world.stop(call, { rule: 'wipe', loss, safer: effect.safer, stakes })
      }
      default:
        return undefined
    }
  }
}
