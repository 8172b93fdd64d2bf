import { EXIT } from '../../errors.js'
import { applyReturn } from '../../snapshots/apply.js'
import { toText } from '../../snapshots/paths.js'
import type { Plan, Return } from '../../snapshots/plan.js'
import { LEFT } from '../../snapshots/plan-git.js'
import type { SnapshotStore } from '../../snapshots/store.js'
import { takeSnapshot } from '../../snapshots/take.js'
import { clearFailure, pruneInBackground } from '../../snapshots/upkeep.js'
import { printable } from '../../text/printable.js'
import { printOut } from '../../text/streams.js'
import { plural } from '../../text/words.js'
import { personAgrees } from '../ask.js'
import { printJson } from '../output.js'
import { headline } from './describe.js'

const LINES_SHOWN = 40

export interface ReturnOptions {
  yes?: boolean
  dryRun?: boolean
  json?: boolean
}

const branchName = ({ folder, name }: Plan['branches'][number]): string =>
  toText(name.replace('refs/heads/', '') + (folder && ` in ${folder}`))

function actionsOf(plan: Plan): string[] {
  return [
    ...plan.repositories.map(({ folder }) => `make the repository ${toText(folder)} again`),
    ...plan.removals.map(({ path }) => `remove ${toText(path)}`),
    ...plan.writes.map(({ path, replaces }) => `${replaces ? 'replace' : 'bring back'} ${toText(path)}`),
    ...plan.index.map(({ path }) => `stage ${toText(path)} as it was`),
    ...plan.merges.map(() => 'resume the merge that was in progress'),
    ...plan.branches.map((branch) => `create branch ${branchName(branch)} at ${branch.id.slice(0, 7)}`),
    ...plan.stashes.map(({ message }) => `bring back the stash "${toText(message)}"`),
  ]
}

function printSome(lines: string[], all: boolean | undefined): void {
  for (const line of all ? lines : lines.slice(0, LINES_SHOWN)) printOut(`  ${printable(line)}`)
  if (!all && lines.length > LINES_SHOWN) printOut(`  and ${lines.length - LINES_SHOWN} more; --dry-run lists them all`)
}

/** What `undo` and `restore` share: show the plan, ask, carry it out, and say what was left. */
export async function goBack(
  store: SnapshotStore,
  back: Return,
  command: string,
  { yes, dryRun, json }: ReturnOptions,
): Promise<void> {
  const { kind, step } = back
  const shown = back.plan(takeSnapshot(store, step.workTree, back.paths, ({ snapshot }) => snapshot))
  clearFailure(store, step.workTree)
  const actions = actionsOf(shown)
  const asks = actions.length > 0 && !dryRun && !yes
  if (!json || (asks && process.stdin.isTTY)) {
    printOut(`${kind === 'undo' ? 'Undo' : 'Restore to before'} ${headline(step)}`)
    if (step.workTree !== store.repository.workTree) printOut(`  in ${printable(step.workTree)}`)
    printSome(actions, dryRun)
  }
  const isAgreed = !dryRun && (!asks || (await personAgrees('Go ahead?', false)))
  const isSame = (plan: Plan): boolean => Boolean(yes) || actionsOf(plan).join('\0') === actions.join('\0')
  // An undo with nothing to do is recorded too, so that the next one moves on to an older loss.
  const applied =
    isAgreed && (actions.length > 0 || kind === 'undo') ? applyReturn(store, back, command, isSame) : undefined
  const plan = applied?.done ?? shown
  if (isAgreed && plan.left.length > 0) process.exitCode = EXIT.refused
  if (applied) await pruneInBackground(store)
  if (json) {
    const pathsOf = (items: { path: string }[]): string[] => [...new Set(items.map(({ path }) => toText(path)))]
    return printJson({
      snapshot: step.id,
      id: applied?.id ?? null,
      applied: isAgreed,
      restored: pathsOf([...plan.writes, ...plan.index]),
      removed: pathsOf(plan.removals),
      branches: plan.branches.map(branchName),
      stashes: plan.stashes.map(({ id }) => id),
      left: pathsOf(plan.left),
      reasons: Object.fromEntries(plan.left.map(({ path, reason }) => [toText(path), reason])),
    })
  }
  printSome(
    plan.left.map(({ path, reason }) => `left ${toText(path)}: ${reason}`),
    dryRun,
  )
  const count = actionsOf(plan).length
  if (count === 0) printOut(plan.left.length > 0 ? 'Nothing was changed.' : 'There is nothing to bring back.')
  else if (applied) printOut(`Done: ${plural(count, 'change')}. To reverse that: git safety-hooks undo ${applied.id}`)
  else if (dryRun) printOut('Nothing was changed, since this is a dry run.')
  if (kind === 'undo' && plan.left.some(({ reason }) => reason === LEFT.changed))
    printOut(`To take a path's older version anyway, saving the newer: git safety-hooks restore ${step.id} PATH`)
}
