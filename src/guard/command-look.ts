import { mayBeFlag, variableStop } from './bypass.js'
import type { Effect, GitCall } from './effects.js'
import { FirstLook, needsInspection } from './first-look.js'
import { Disk } from './loss/disk.js'
import { ScriptFiles } from './scripts/files.js'
import { Scripts } from './scripts/follow.js'
import { packageJobs } from './scripts/package-scripts.js'
import { type Follow, type Invocation, pathFrom } from './shell/host.js'
import { isKnown, type Output, UNKNOWN } from './shell/values.js'
import { teamStops } from './team-rules.js'
import { isRiskyGit, newRepositoryOf } from './vocabulary/git.js'

/** Aliases can multiply even a short command. Past this the inspector, which is timed, takes over. */
const STEPS_LIMIT = 5_000

/** The first look at a shell command. It follows package scripts too, and trusts none, since that would take git. */
export class CommandLook extends FirstLook {
  private steps = 0
  private readonly scripts = new Scripts({ unread: this.unread, deadline: this.setting.deadline }, (effect, call) => {
    const isRewritten = [...this.written].some((path) => /package\.json|\.yarnrc/.test(path))
    if (effect.kind !== 'package-script' || effect.workspaces.length > 0 || isRewritten || this.hasGuessed)
      needsInspection()
    return packageJobs(effect, call, new ScriptFiles(new Disk()))
  })

  override begin(call: Invocation): void {
    const { rules } = this.setting.policy.guard
    if (++this.steps > STEPS_LIMIT || !isKnown(call.program) || teamStops(rules, call).length > 0) needsInspection()
  }

  override apply(effect: Effect, call: Invocation, follow: Follow): Output | undefined {
    switch (effect.kind) {
      case 'run':
      case 'script':
        return undefined
      case 'package-script':
        return this.scripts.follow(effect, call, (next, within) =>
          this.setting.deadline.enforce(() => follow(next, within)),
        )
      case 'xargs':
        return follow({ kind: 'run', argv: [...effect.argv.map(withUnknown(effect)), this.guess(UNKNOWN)] })
      case 'variable':
        if (mayBeFlag(effect.name, effect.value) || variableStop(this.setting.policy, effect.name, effect.value))
          needsInspection()
        return undefined
      case 'git':
        return this.lookAtGit(effect.git, call)
      default:
        return super.apply(effect, call, follow)
    }
  }

  private lookAtGit(git: GitCall, call: Invocation): undefined {
    if (/^(init|clone)$/.test(git.subcommand))
      this.noteFolder([...git.folders, newRepositoryOf(git)].reduce(pathFrom, call.cwd))
    if (isRiskyGit(git) || (git.subcommand !== 'commit' && !git.args.every(isKnown))) needsInspection()
  }
}

function withUnknown({ placeholder }: { placeholder?: string }): (word: string) => string {
  return (word) => (placeholder ? word.replaceAll(placeholder, UNKNOWN) : word)
}
