import { basename, join, relative } from 'node:path'
import { splitLines } from '../../../git/run.js'
import { PRECIOUS_NAME } from '../../../snapshots/file-kinds.js'
import { type Condition, holds } from '../../shell/host.js'
import { once } from '../../shell/values.js'
import { statsOf, upwardsFrom } from '../disk.js'
import { type LostFile, wholeFiles } from '../lost-work.js'
import type { RepositoryModel } from './repository-model.js'
import { changedLines, readStatus, type StatusEntry, type WorkTreeStatus } from './status.js'

/** Asking about more top-level entries than this costs more than asking about them all. */
const SCOPES_READ_APART = 3
const FILES_NAMED = 50

export interface Stash {
  id: string
  /** What it holds, if an earlier step would make it. */
  changes?: Map<string, StatusEntry>
  /** Where an earlier step has put its changes back into the work tree. */
  applied?: { condition: Condition | undefined }
}

/** The uncommitted work in one work tree. Git is asked only once a step needs the answer. */
export class Work {
  private whole: WorkTreeStatus | undefined
  private readonly scopes = new Map<string, WorkTreeStatus>()
  private readonly history = new Map<string, { change: StatusEntry | undefined; condition: Condition | undefined }[]>()
  private readonly deferred: (() => void)[] = []
  private readonly lines = {
    all: once(() => this.linesChanged(['diff-index', 'HEAD'])),
    staged: once(() => this.linesChanged(['diff-index', '--cached', 'HEAD'])),
    unstaged: once(() => this.linesChanged(['diff-files'])),
  }
  /** The files that `git status` has been told to look away from, with their ids in the index. */
  private readonly unwatched = once(() => {
    const entries = this.repository
      .ask(['ls-files', '-v', '--stage', '-z'])
      .matchAll(/(?:^|\0)[a-zS] \d+ (\w+) \d\t([^\0]*)/g)
    return new Map([...entries].map(([, id, path = '']) => [join(this.repository.root, path), id]))
  })
  private readonly stashList = once((): Stash[] =>
    splitLines(this.repository.tryAsk(['rev-list', '--walk-reflogs', 'refs/stash', '--'])).map((id) => ({ id })),
  )

  constructor(private readonly repository: RepositoryModel) {}

  /** For a step that destroys nothing, and so matters only if a later one asks. */
  later(update: () => void): void {
    this.deferred.push(update)
  }

  /** Give the condition of a step that saves the work, so that it counts only where that step is sure to have run. */
  set(path: string, change: StatusEntry | undefined, condition?: Condition): void {
    this.history.set(path, [...(this.history.get(path) ?? []), { change, condition }])
  }

  noteWrite(path: string, existed: boolean): void {
    this.later(() => {
      const before = this.changeOf(path)
      const isIgnored = (): boolean =>
        this.isIgnored(path) || (!existed && this.repository.tryAsk(['check-ignore', '-q', path]) !== undefined)
      if (before) this.set(path, before.untracked ? before : { ...before, unstaged: true })
      else if (!isIgnored()) this.set(path, { fresh: true, [existed ? 'unstaged' : 'untracked']: true })
    })
  }

  changeOf(path: string): StatusEntry | undefined {
    this.catchUp()
    const latest = this.latest(path)
    if (latest) return latest.change
    const { changes } = this.statusAround(path)
    if (changes.has(path) || changes.size === 0) return changes.get(path)
    const bulk = [...upwardsFrom(path)].find((above) => changes.get(above)?.bulk)
    return bulk === undefined || this.isIgnored(path) || !statsOf(path) ? undefined : this.changeOf(bulk)
  }

  changes(): [string, StatusEntry][] {
    const { changes } = this.status()
    this.catchUp()
    return [...new Set([...changes.keys(), ...this.history.keys()])].flatMap((path): [string, StatusEntry][] => {
      const change = this.changeOf(path)
      return change ? [[path, change]] : []
    })
  }

  stashes(): Stash[] {
    this.catchUp()
    return this.stashList()
  }

  isIgnored(path: string): boolean {
    return this.ignoredEntryOf(path) !== undefined
  }

  /** The file or folder at or above this path that git lists as ignored. */
  ignoredEntryOf(path: string): string | undefined {
    if (path === this.repository.root) return undefined
    const { ignored } = this.statusAround(path)
    return ignored.size > 0 ? [...upwardsFrom(path)].find((above) => ignored.has(above)) : undefined
  }

  isChangedByEarlierStep(path: string): boolean {
    this.catchUp()
    return this.history.has(path)
  }

  hasHiddenEdits(): boolean {
    return [...this.unwatched().keys()].some((path) => statsOf(path) && this.hasHiddenEdit(path))
  }

  /** An edit to a file that is marked assume-unchanged or skip-worktree. */
  hasHiddenEdit(path: string): boolean {
    const id = this.history.has(path) ? undefined : this.unwatched().get(path)
    return id !== undefined && id !== this.repository.tryAsk(['hash-object', '--', path])
  }

  /** The ignored files and folders that no earlier step has put away. */
  ignoredEntries(): string[] {
    this.catchUp()
    return [...this.status().ignored].filter((path) => !this.latest(path))
  }

  /** The ignored files that no build makes again. */
  ignoredSecrets(): string[] {
    return this.ignoredEntries().filter((path) => PRECIOUS_NAME.test(basename(path)))
  }

  /** Git refuses to stash before the first commit, in a conflict, and after `git add -N`. */
  canStash(): boolean {
    const hasCommit = this.status().hasCommit || this.repository.drafts.size > 0
    const blocks = (change: StatusEntry | undefined): boolean => Boolean(change?.unmerged || change?.intended)
    return (
      hasCommit && ![...this.status().changes].some(([path, change]) => blocks(change) && blocks(this.changeOf(path)))
    )
  }

  /** As it is now, before any step. */
  isDirty(): boolean {
    return this.status().isDirty
  }

  status(): WorkTreeStatus {
    this.whole ??= readStatus(this.repository)
    return this.whole
  }

  /** A file that was changed, staged and changed back holds nothing of its own. */
  isBackAtHead(path: string): boolean {
    const change = this.history.has(path) ? undefined : this.changeOf(path)
    const hasHead = (): boolean => this.lines.staged().has(path)
    return Boolean(change?.staged && change.unstaged) && hasHead() && !this.lines.all().has(path)
  }

  /** How much of each file would be lost: everything since HEAD, or only what is not staged. */
  measure(paths: readonly string[], part: 'all' | 'unstaged'): LostFile[] {
    // Looking runs no filter, so the lines of a filtered file cannot be compared.
    const filtered = this.repository.filteredAmong(paths)
    const counted = (path: string): number | undefined => {
      const change = this.statusAround(path).changes.get(path)
      if (!change || change.untracked) return this.changeOf(path)?.unstaged ? 0 : undefined
      if (filtered.has(path)) return 0
      const inFile = change.unstaged ? this.lines[part]().get(path) : undefined
      return inFile || (this.lines.staged().get(path) ?? inFile)
    }
    const measured = paths.map((path) => ({ path, lines: counted(path) }))
    const whole = wholeFiles(measured.filter(({ lines }) => lines === undefined).map(({ path }) => path))
    return [...measured.flatMap(({ path, lines }) => (lines === undefined ? [] : [{ path, lines }])), ...whole]
  }

  /** Naming the changed files, where they are known and few, spares git a second look at all the others. */
  private linesChanged(comparison: readonly string[]): Map<string, number> {
    const tracked = [...(this.whole?.changes ?? [])].flatMap(([path, change]) => (change.untracked ? [] : [path]))
    const paths = [...tracked, ...(this.whole?.deleted ?? [])]
    const named =
      paths.length <= FILES_NAMED ? paths.map((path) => `:(literal)${relative(this.repository.root, path)}`) : []
    return changedLines(this.repository, [...comparison, '-M', `-l${FILES_NAMED}`, '--', ...named])
  }

  private latest(path: string): { change: StatusEntry | undefined } | undefined {
    return this.history.get(path)?.findLast(({ condition }) => holds(condition))
  }

  private catchUp(): void {
    for (const update of this.deferred.splice(0)) update()
  }

  private statusAround(path: string): WorkTreeStatus {
    const [scope = ''] = path.slice(this.repository.root.length).split('/').filter(Boolean)
    // A name that is not UTF-8 cannot be given back to git.
    if (this.whole || scope.includes('\ufffd') || (!this.scopes.has(scope) && this.scopes.size === SCOPES_READ_APART))
      return this.status()
    const status = this.scopes.get(scope) ?? readStatus(this.repository, scope)
    this.scopes.set(scope, status)
    return status
  }
}
