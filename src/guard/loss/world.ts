import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathWithin, realPathOf } from '../../fs/files.js'
import type { Repository } from '../../git/repository.js'
import type { Policy } from '../../policy/schema.js'
import { skipsFile } from '../../snapshots/coverage.js'
import { madeByRun } from '../../snapshots/own-work.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { Setting } from '../engine.js'
import type { CallStop } from '../judgement.js'
import type { Deadline } from '../limits.js'
import { isTeams, stopsTeamsScript } from '../scripts/trust.js'
import { type Invocation, pathFrom } from '../shell/host.js'
import { isKnown, once, shown } from '../shell/values.js'
import type { Stop } from '../verdict.js'
import { Disk, statsOf } from './disk.js'
import { RepositoryModel } from './git/repository-model.js'

/** Everything that one inspection knows and has found. */
export class World {
  readonly cwd: string
  readonly project: Repository | undefined
  readonly sessionId: string | undefined
  readonly policy: Policy
  readonly deadline: Deadline
  readonly home = realPathOf(homedir())
  readonly created: () => ReadonlySet<string>
  readonly ownWork: () => { files: ReadonlySet<string>; commits: ReadonlySet<string> }
  readonly disk = new Disk()
  readonly findings: CallStop[] = []
  /** Another repository's branches are protected by its own policy, which can be loaded only after the walk. */
  readonly awaitingPolicy: { repository: RepositoryModel; decide(policy: Policy): void }[] = []
  /** Checks of what a step writes, which is known only once that step has been followed. */
  readonly afterWalk: (() => void)[] = []
  /** Checks whose code is loaded only when a command needs it. */
  readonly awaitingCode: (() => Promise<void>)[] = []
  /** Every simple command so far, with its effects in words. */
  readonly trail = new Map<Invocation, string[]>()
  readonly unread = new Set<string>()
  readonly discardedIn = new Set<RepositoryModel>()
  /** Over all steps, so that a loop of small removals counts as the large one that it is. */
  filesRemoved = 0
  private readonly skipper = once(() => skipsFile(this.policy))
  private readonly byFolder = new Map<string, RepositoryModel | undefined>()

  constructor({ cwd, project, policy, deadline, created, sessionId }: Setting) {
    this.project = project
    this.sessionId = sessionId
    this.cwd = cwd
    this.policy = policy
    this.deadline = deadline
    this.created = once(created ?? (() => new Set()))
    this.ownWork = once(() =>
      project && sessionId ? madeByRun(project, sessionId) : { files: new Set(), commits: new Set() },
    )
  }

  stop(call: Invocation | undefined, stop: Stop): CallStop {
    const script = call?.script
    const found = {
      call,
      stop: script ? { ...stop, loss: `In ${script.name}: ${stop.loss.replace(/^T/, 't')}` } : stop,
    }
    if (script && isTeams(call) && !stopsTeamsScript(stop, call)) this.unread.add(`parts of ${script.name}`)
    else this.findings.push(found)
    return found
  }

  unknownTarget(call: Invocation, what: string): void {
    const command = shown(call.argv.join(' '))
    const loss = `The guard cannot work out ${what}. Spell it out, and it can be judged.`
    this.stop(call, { rule: 'unknown-target', loss, stakes: { [`unknown:${command}`]: 1 } })
  }

  /** The work tree around a real path, found with no git call. */
  repositoryAt(folder: string): RepositoryModel | undefined {
    if (!isKnown(folder)) return undefined
    if (!this.byFolder.has(folder)) {
      const parent = dirname(folder)
      const above = (): RepositoryModel | undefined => (parent === folder ? undefined : this.repositoryAt(parent))
      const isRoot = existsSync(join(folder, '.git/HEAD')) || statsOf(join(folder, '.git'))?.isFile()
      this.byFolder.set(folder, isRoot ? new RepositoryModel(folder, this.deadline) : above())
    }
    return this.byFolder.get(folder)
  }

  /** Whether it is the project's own work tree, or another worktree of it. */
  isProject(repository: RepositoryModel): boolean {
    const { project } = this
    return (
      project !== undefined && (repository.root === project.cwd || repository.locate()?.commonDir === project.commonDir)
    )
  }

  /** Whether the snapshot that comes before this step would leave out a file of this size. */
  snapshotSkips(keeper: RepositoryModel, path: string, size: number): boolean {
    const here = this.repositoryAt(this.cwd)
    const inner = here && pathWithin(here.root, path)
    const isOtherWorktree = keeper !== here && this.isProject(keeper)
    return !inner || isOtherWorktree || this.skipper()(inner, size)
  }

  /** Decides at once where the policy is ours, and otherwise after the walk. */
  withPolicyOf(repository: RepositoryModel | undefined, decide: (policy: Policy) => void): void {
    if (!repository || this.isProject(repository)) decide(this.policy)
    else this.awaitingPolicy.push({ repository, decide })
  }

  /** Whether another step has named this file. */
  mentioned(path: string, except: Invocation): boolean {
    const names = (call: Invocation): boolean => call.args.some((arg) => pathFrom(call.cwd, arg) === path)
    return [...this.trail.keys()].some((call) => call.argv !== except.argv && call !== except.parent && names(call))
  }

  /** A path as the reader would type it, from where the command starts. */
  nameOf(path: string): string {
    const inner = pathWithin(this.cwd, path)
    return shown(inner?.replace(/^(?=-)/, './') ?? path) || '.'
  }

  /** How to start a suggested git command so that it reaches this repository. */
  gitIn(repository: RepositoryModel | undefined): string {
    const isHere = !repository || repository === this.repositoryAt(this.cwd)
    return isHere ? 'git' : `git -C ${shellQuote(this.nameOf(repository.root))}`
  }
}
