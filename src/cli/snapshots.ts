import { existsSync } from 'node:fs'
import { type Command, InvalidArgumentError } from 'commander'
import { diffOf } from '../snapshots/diff.js'
import { copiesOf, forget } from '../snapshots/forget.js'
import { inMegabytes } from '../snapshots/health.js'
import { History } from '../snapshots/history.js'
import { isAtOrUnder, statsAt, toText } from '../snapshots/paths.js'
import { prune, sizeOf } from '../snapshots/prune.js'
import type { StepRecord } from '../snapshots/steps.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { listSome, plural } from '../text/words.js'
import { personAgrees } from './ask.js'
import { printDiff, printJson } from './output.js'
import { describeSkipped, describeStep, reportOf } from './snapshots/describe.js'
import type { ReturnOptions } from './snapshots/go-back.js'
import { openHere, placeIn } from './snapshots/open.js'

const STEPS_SHOWN = 30

export function register(snapshots: Command): void {
  snapshots
    .description('list the saved steps, newest first: what each changed, and what it lost')
    .argument('[path]', 'only the steps that changed this file or folder')
    .option('-n, --limit <count>', `how many to list (default: ${STEPS_SHOWN}, and all as JSON)`, parseLimit)
    .option('--json', 'print the steps as JSON')
    .action(list)
  snapshots
    .command('show')
    .description('show what a step changed, as a diff')
    .argument('<id>', 'the step')
    .option('--json', 'print the step and its diff as JSON')
    .action((id: string, _, command: Command) => show(id, command.optsWithGlobals()))
  snapshots
    .command('forget')
    .description("erase a path's content from every snapshot")
    .argument('<path>', 'a file or folder')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show what would be erased')
    .option('--json', 'print the result as JSON')
    .action((path: string, _, command: Command) => forgetPath(path, command.optsWithGlobals()))
  snapshots
    .command('prune')
    .description('bring the store within its limits now, as happens by itself')
    .option('--json', "print the store's size as JSON")
    .action((_, command: Command) => pruneNow(command.optsWithGlobals()))
}

function parseLimit(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('It must be a whole number of 1 or more.')
}

async function list(path: string | undefined, { limit, json }: { limit?: number; json?: boolean }): Promise<void> {
  const { store, workTree } = await openHere()
  const history = new History(store)
  const place = path === undefined ? undefined : placeIn([workTree], path)
  const changedIt = (step: StepRecord): boolean => {
    const end = history.endOf(step)
    const paths = [
      ...(end?.changed.map((change) => change.slice(1)) ?? []),
      ...(end?.losses.map(({ name }) => name) ?? []),
    ]
    return paths.some((changed) => isAtOrUnder(changed, place ?? ''))
  }
  const steps = place === undefined ? history.steps : history.steps.filter(changedIt)
  const reports = steps.slice(0, limit ?? (json ? undefined : STEPS_SHOWN)).map((step) => reportOf(history, step))
  const since = steps.length > reports.length ? (steps[reports.length - 1]?.at ?? 0) : 0
  const gaps = history
    .lossyGaps(since)
    .filter(changedIt)
    .map((gap) => reportOf(history, gap))
  if (json) return printJson({ snapshots: reports, gaps })
  const all = [...reports, ...gaps].sort((one, other) => other.at.localeCompare(one.at))
  for (const [at, report] of all.entries())
    printOut(describeStep(report, workTree, describeSkipped(all[at - 1]?.skipped ?? [])))
  if (steps.length > reports.length)
    printOut(
      `${plural(steps.length - reports.length, 'older step')} not shown; --limit ${steps.length} lists them all.`,
    )
  if (all.length > 0) return
  printOut(
    path === undefined
      ? "There are no snapshots yet. A wired agent's steps take them, and so does: git safety-hooks snapshot"
      : `No saved step changed ${printable(path)}.`,
  )
}

async function show(id: string, { json }: ReturnOptions): Promise<void> {
  const { store, workTree } = await openHere()
  const history = new History(store)
  const step = history.find(id)
  const { diff, ...rest } = diffOf(history, step)
  const [report, unavailable] = [reportOf(history, step), rest.unavailable.map(toText)]
  if (json) return printJson({ ...report, diff, unavailable })
  printOut(`${describeStep(report, workTree)}\n`)
  if (diff) printDiff(diff)
  else if (unavailable.length === 0) printOut('No uncommitted file changed.')
  if (unavailable.length > 0) printOut(`Not in the store, and so not shown: ${printable(listSome(unavailable, 20))}`)
}

async function forgetPath(path: string, { yes, dryRun, json }: ReturnOptions): Promise<void> {
  const { store, workTree } = await openHere()
  const place = placeIn([workTree], path)
  const found = copiesOf(store, place)
  const isHeld = found.versions.length + found.packs.length > 0
  if (!json) {
    const packs =
      found.packs.length > 0 ? `, and ${plural(found.packs.length, 'copy', 'copies')} of commits with it` : ''
    printOut(`The store holds ${plural(found.versions.length, 'version')} of ${printable(path)}${packs}.`)
  }
  const isAgreed = !dryRun && (!isHeld || (await personAgrees('Erase that for good?', yes)))
  const { versions, packs } = isAgreed && existsSync(store.folder) ? forget(store, place) : found
  if (json) return printJson({ path: toText(place), erased: isAgreed, versions: versions.length, packs: packs.length })
  if (!isAgreed || !isHeld) return
  printOut('Erased.')
  if (statsAt(workTree, place))
    printOut(
      'It is still in the work tree. To keep it out of later snapshots, add it to snapshots.exclude in the policy.',
    )
}

async function pruneNow({ json }: ReturnOptions): Promise<void> {
  const { store } = await openHere()
  if (existsSync(store.folder)) prune(store)
  const bytes = sizeOf(store.folder)
  if (json) printJson({ bytes })
  else printOut(`The store takes ${inMegabytes(bytes)} of ${store.policy.snapshots.total_megabytes}.`)
}
