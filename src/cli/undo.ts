import type { Command } from 'commander'
import { EXIT } from '../errors.js'
import { History } from '../snapshots/history.js'
import { undoOf } from '../snapshots/plan.js'
import { takeSnapshot } from '../snapshots/take.js'
import { printOut } from '../text/streams.js'
import { printJson } from './output.js'
import { describeStep, reportOf } from './snapshots/describe.js'
import { goBack, type ReturnOptions } from './snapshots/go-back.js'
import { openHere } from './snapshots/open.js'

export function register(command: Command): void {
  command
    .description('bring back what one step removed or overwrote, and leave later work alone')
    .argument('[id]', 'the step (default: the latest in this worktree that lost work)')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show the plan')
    .option('--json', 'print the result as JSON')
    .action(undo)
}

async function undo(id: string | undefined, options: ReturnOptions): Promise<void> {
  const { store, workTree } = await openHere()
  const history = new History(store)
  const step = id === undefined ? history.stepToUndo(workTree) : history.find(id)
  if (step) return goBack(store, undoOf(history, step), `undo ${step.id}`, options)
  // If the present cannot be read, that is the answer, and not that nothing was lost.
  if (history.steps.some((step) => step.workTree === workTree)) takeSnapshot(store, workTree, [], () => undefined)
  process.exitCode = EXIT.refused
  if (options.json) return printJson({ snapshot: null, restored: [], left: [] })
  printOut('No step in this worktree has lost work that undo can bring back. To pick one: git safety-hooks snapshots')
  // It may well have been removed on purpose, so it comes back only by its id.
  const gap = history.lossyGaps().find((gap) => gap.workTree === workTree)
  if (gap) printOut(describeStep({ ...reportOf(history, gap), skipped: [] }, workTree))
}
