import type { Command } from 'commander'
import { UserError } from '../errors.js'
import { History } from '../snapshots/history.js'
import { isAtOrUnder, statsAt, toText } from '../snapshots/paths.js'
import { restoreOf } from '../snapshots/plan.js'
import { isUnseen } from '../snapshots/snapshot.js'
import { takeSnapshot } from '../snapshots/take.js'
import { printable } from '../text/printable.js'
import { goBack, type ReturnOptions } from './snapshots/go-back.js'
import { openHere, placeIn } from './snapshots/open.js'

export function register(command: Command): void {
  command
    .description('put files back as they were before a step; HEAD and the index stay')
    .argument('<id>', 'the step, or a snapshot taken by hand')
    .argument('[path...]', 'only these files or folders')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show the plan')
    .option('--json', 'print the result as JSON')
    .action(restore)
}

async function restore(id: string, typed: string[], options: ReturnOptions): Promise<void> {
  const { store, workTree } = await openHere()
  const history = new History(store)
  const step = history.find(id)
  const places = typed.map((path) => placeIn([step.workTree, workTree], path))
  const now = takeSnapshot(store, step.workTree, [], ({ snapshot }) => snapshot)
  const back = restoreOf(history, step, now, places)
  const isKnown = (place: string): boolean =>
    Boolean(statsAt(step.workTree, place)) ||
    isUnseen(back.before, `${place}/`) ||
    isUnseen(back.before, place) ||
    back.paths.some((path) => isAtOrUnder(path, place))
  const unknown = places.find((place) => !isKnown(place))
  if (unknown !== undefined)
    throw new UserError(
      `There is no ${printable(toText(unknown))}, neither now nor before ${step.id}. Nothing was changed.`,
    )
  await goBack(store, back, ['restore', step.id, ...places.map(toText)].join(' '), options)
}
