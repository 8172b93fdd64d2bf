import { branchOf } from '../../../git/refs.js'
import { revisionRange, splitLines } from '../../../git/run.js'
import { type Condition, holds } from '../../shell/host.js'
import { isKnown, once, UNKNOWN } from '../../shell/values.js'
import type { RepositoryModel } from './repository-model.js'

const COMMITS_LISTED = 1_000
const TIPS_CHECKED_APART = 3

/** Where a ref would point. */
export interface Tip {
  /** The real commits that it reaches: its own first, then any that earlier steps would merge in. */
  ids: string[]
  /** Names for the commits that earlier steps would make on top. */
  drafts: string[]
}

export const NOWHERE: Tip = { ids: [], drafts: [] }

/** The refs of one repository, with the moves of earlier steps. A detached HEAD is the ref named `HEAD`. */
export class Refs {
  private readonly moves = new Map<string, { tip: Tip | undefined; condition: Condition | undefined }[]>()
  private readonly checkouts: { name: string; condition: Condition | undefined }[] = []
  private readonly merged = new Map<string, Set<string>>()
  private tipsChecked = 0
  private readonly real = once(() => {
    const lines = splitLines(
      this.repository.ask(['for-each-ref', '--format=%(refname) %(objectname) %(symref) %(upstream) %(HEAD)']),
    )
    return new Map(
      lines
        .map((line) => line.split(' '))
        .map(([name = '', id = '', target, upstream, mark]) => [name, { id, target, upstream, isHead: mark === '*' }]),
    )
  })
  private readonly realHead = once(
    () =>
      [...this.real()].find(([, ref]) => ref.isHead)?.[0] ??
      this.repository.tryAsk(['symbolic-ref', '-q', 'HEAD']) ??
      'HEAD',
  )

  constructor(private readonly repository: RepositoryModel) {}

  get head(): string {
    return this.checkouts.at(-1)?.name ?? this.realHead()
  }

  /** The ref that `@{-N}` stands for. Undefined for any other text. */
  checkedOutBefore(typed: string): string | undefined {
    const back = Number(typed.match(/^@\{-(\d+)\}$/)?.[1])
    if (!back) return undefined
    if (back <= this.checkouts.length) return this.checkouts.at(-1 - back)?.name ?? this.realHead()
    return (
      this.repository.tryAsk(['rev-parse', '--symbolic-full-name', `@{-${back - this.checkouts.length}}`]) ?? UNKNOWN
    )
  }

  /** More than one after a checkout that may not have run. */
  possibleBranches(): string[] {
    const sure = this.checkouts.findLastIndex(({ condition }) => holds(condition))
    const heads = [
      ...(sure === -1 ? [this.realHead()] : []),
      ...this.checkouts.slice(Math.max(sure, 0)).map(({ name }) => name),
    ]
    return heads.flatMap((name) => branchOf(name) ?? [])
  }

  isSwitched(): boolean {
    return this.checkouts.length > 0
  }

  checkOut(name: string, condition: Condition | undefined): void {
    this.checkouts.push({ name, condition })
  }

  names(): string[] {
    const direct = [...this.real()].filter(([, { target }]) => !target).map(([name]) => name)
    return [...new Set([...direct, ...this.moves.keys()])].filter((name) => name !== 'HEAD' && this.get(name))
  }

  get(name: string): Tip | undefined {
    const latest = this.moves.get(name)?.findLast(({ condition }) => holds(condition))
    if (latest) return latest.tip
    const id = name === 'HEAD' ? this.commitOf('HEAD') : this.real().get(name)?.id
    return id ? { ids: [id], drafts: [] } : undefined
  }

  /** Give the condition of a step that saves commits, so that it counts only where that step is sure to have run. */
  set(name: string, tip: Tip | undefined, condition?: Condition): void {
    this.moves.set(name, [...(this.moves.get(name) ?? []), { tip, condition }])
  }

  upstreamOf(name: string): string | undefined {
    return this.real().get(name)?.upstream || undefined
  }

  /** The ref that a revision names, if it names one. */
  fullName(revision: string): string | undefined {
    if (revision === 'HEAD' || revision === '@') return this.head
    const tracking = revision.match(/^(.*)@\{(?:u|upstream|push)\}$/i)
    if (tracking) return this.upstreamOf(this.fullName(tracking[1] || 'HEAD') ?? '')
    const candidates = ['', 'refs/', 'refs/tags/', 'refs/heads/', 'refs/remotes/'].map((prefix) => prefix + revision)
    const name = [...candidates, `refs/remotes/${revision}/HEAD`].find((candidate) => this.get(candidate))
    return name && (this.real().get(name)?.target || name)
  }

  resolve(revision: string): Tip | undefined {
    if (!isKnown(revision)) return undefined
    const [, base = '', steps = ''] = revision.match(/^(.*?)((?:~\d*|\^)*)$/s) ?? []
    const tip = this.get(this.fullName(base) ?? '')
    const back = [...steps.matchAll(/[~^](\d*)/g)].reduce((sum, [, count]) => sum + Number(count || 1), 0)
    if (tip && back <= tip.drafts.length) return { ids: tip.ids, drafts: tip.drafts.slice(0, tip.drafts.length - back) }
    const id = this.commitOf(tip ? `${tip.ids[0]}~${back - tip.drafts.length}` : revision)
    return id ? { ids: [id], drafts: [] } : undefined
  }

  /** The commits of this tip that no ref reaches. The stash keeps no commit safe, since it is meant to be dropped. */
  stranded(tip: Tip): string[] {
    const keepers = [...this.names().filter((name) => name !== 'refs/stash'), this.head].flatMap(
      (name) => this.get(name) ?? [],
    )
    const kept = new Set(keepers.flatMap(({ ids, drafts }) => [...ids, ...drafts]))
    const ids = tip.ids.filter((id) => !kept.has(id) && !this.isMerged(id, kept))
    const others = (): string[] => keepers.flatMap((keeper) => keeper.ids)
    const walk = ['rev-list', `--max-count=${COMMITS_LISTED}`, '--stdin']
    const real = ids.length > 0 ? splitLines(this.repository.ask(walk, revisionRange(ids, others()))) : []
    return [...tip.drafts.filter((draft) => !kept.has(draft)), ...real]
  }

  /** One question to git clears hundreds of merged branches, so it is asked once a command has dropped a few. */
  private isMerged(id: string, kept: ReadonlySet<string>): boolean {
    if (++this.tipsChecked <= TIPS_CHECKED_APART) return false
    return [this.head, this.fullName('origin/HEAD'), this.fullName('main'), this.fullName('master')].some((name) => {
      const mainline = this.get(name ?? '')?.ids[0]
      if (!mainline || !kept.has(mainline)) return false
      const args = ['for-each-ref', '--format=%(objectname)', `--merged=${mainline}`]
      if (!this.merged.has(mainline)) this.merged.set(mainline, new Set(splitLines(this.repository.ask(args))))
      return this.merged.get(mainline)?.has(id)
    })
  }

  private commitOf(revision: string): string | undefined {
    return this.repository.tryAsk(['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`])
  }
}
