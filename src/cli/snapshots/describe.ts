import { inMegabytes } from '../../snapshots/health.js'
import type { History } from '../../snapshots/history.js'
import { nameOfLoss } from '../../snapshots/notice.js'
import { toText } from '../../snapshots/paths.js'
import { readablePages } from '../../snapshots/references.js'
import { SKIPPED, type Snapshot } from '../../snapshots/snapshot.js'
import type { StepEnd, StepRecord } from '../../snapshots/steps.js'
import { printable, truncate } from '../../text/printable.js'
import { listSome, plural } from '../../text/words.js'
import { paint } from '../output.js'

const COMMAND_WIDTH = 100
const NAMES_SHOWN = 5
const WHO: Partial<Record<StepRecord['kind'], string>> = { gate: 'gate', gap: 'unknown' }

export interface SkippedReport {
  path: string
  reason: string
  size?: number | undefined
}

export interface StepReport extends Pick<StepEnd, 'branchesMade' | 'branchesDeleted' | 'pushes'> {
  id: string
  at: string
  kind: StepRecord['kind']
  agent: string | null
  session: string | null
  worktree: string
  command: string
  /** False for a snapshot by hand and for an interrupted step, whose changes are those up to the next snapshot. */
  ended: boolean
  added: string[]
  modified: string[]
  removed: string[]
  lost: string[]
  /** Those of `lost` that have not come back. */
  missing: string[]
  /** Those of `missing` that no snapshot holds. */
  unsaved: string[]
  forbidden: string[]
  commits: string[]
  skipped: SkippedReport[]
}

/** Caches and build output are left out of every snapshot, which is no news. */
export function skippedIn(snapshot: Snapshot | undefined): SkippedReport[] {
  const skipped = [...(snapshot?.skipped ?? [])].filter(([, { reason }]) => reason !== SKIPPED.output)
  return skipped.map(([path, { reason, size }]) => ({ path: toText(path) || './', reason, size }))
}

export function describeSkipped(skipped: SkippedReport[]): string {
  const described = skipped.map(
    ({ path, reason, size }) => `${path} (${reason === SKIPPED.tooLarge && size ? inMegabytes(size) : reason})`,
  )
  return printable(listSome(described, NAMES_SHOWN))
}

export function reportOf(history: History, step: StepRecord): StepReport {
  const { id, at, kind, workTree, command } = step
  const { agent = null, session = null } = history.callerOf(step) ?? step
  const end = history.endOf(step)
  const changed = (letter: string): string[] =>
    (end?.changed ?? []).filter((change) => change[0] === letter).map((change) => toText(change.slice(1)))
  const lost = (end?.losses ?? []).filter(({ minor }) => !minor)
  const stillLost = new Set(lost.length > 0 ? history.stillLost(step) : [])
  return {
    ...{
      id,
      at: new Date(at).toISOString(),
      kind,
      agent,
      session,
      worktree: workTree,
      command,
      ended: Boolean(step.end),
    },
    ...{ added: changed('A'), modified: changed('M'), removed: changed('D') },
    lost: lost.map(nameOfLoss),
    missing: lost.filter((loss) => loss.kind === 'unsaved' || stillLost.has(loss)).map(nameOfLoss),
    unsaved: lost.filter(({ kind }) => kind === 'unsaved').map(nameOfLoss),
    forbidden: [...new Set(end?.forbidden.map(({ path }) => toText(path)))],
    commits: (end?.commits ?? []).map(({ id }) => id),
    ...{
      branchesMade: end?.branchesMade ?? [],
      branchesDeleted: end?.branchesDeleted ?? [],
      pushes: end?.pushes ?? [],
    },
    skipped: skippedIn(readablePages(history.store, step.pages)),
  }
}

/** In the reader's own time zone. */
export function timeOf(at: string | number): string {
  const date = new Date(at)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

export function headline(
  step: Pick<StepReport, 'id' | 'kind' | 'command'> & { at: string | number; agent?: string | null | undefined },
): string {
  const who = step.agent ?? WHO[step.kind] ?? 'by hand'
  return `${paint.yellow(step.id)}  ${timeOf(step.at)}  ${who}  ${truncate(printable(step.command), COMMAND_WIDTH)}`
}

/** `skippedBefore` is what the step above it in the list has shown already. */
export function describeStep(step: StepReport, here: string, skippedBefore = ''): string {
  const phrase = (verb: string, names: string[]): string[] =>
    names.length > 0 ? [`${verb} ${printable(listSome(names, NAMES_SHOWN))}`] : []
  const deeds = [
    ...[phrase('added', step.added), phrase('changed', step.modified), phrase('removed', step.removed)].flat(),
    ...(step.commits.length > 0 ? [`made ${plural(step.commits.length, 'commit')}`] : []),
    ...[
      phrase('made branch', step.branchesMade),
      phrase('deleted branch', step.branchesDeleted),
      phrase('pushed', step.pushes),
    ].flat(),
  ]
  const skipped = describeSkipped(step.skipped)
  const lines = [
    ...(step.worktree === here ? [] : [`in ${printable(step.worktree)}`]),
    ...(deeds.length > 0 ? [`${step.ended || step.kind === 'gap' ? '' : 'then, or since: '}${deeds.join('; ')}`] : []),
    ...phrase('LOST', step.unsaved).map((line) => `${paint.red(line)}, which no snapshot holds`),
    ...phrase(
      'LOST',
      step.missing.filter((name) => !step.unsaved.includes(name)),
    ).map((line) => `${paint.red(line)}. To bring it back: git safety-hooks undo ${step.id}`),
    ...phrase(
      'lost, and brought back:',
      step.lost.filter((name) => !step.missing.includes(name)),
    ),
    ...phrase('forbidden targets:', step.forbidden),
    ...(skipped && skipped !== skippedBefore ? [`skipped ${skipped}`] : []),
  ]
  return [headline(step), ...lines.map((line) => `         ${line}`)].join('\n')
}
