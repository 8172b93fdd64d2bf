import { isatty } from 'node:tty'
import type { Command } from 'commander'
import { decideItem, requireItem, waitingItems } from '../critic/queue.js'
import type { QueueItem } from '../critic/queue-store.js'
import { messageOf } from '../errors.js'
import { resolveCommit } from '../git/refs.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { ourCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import { printErr, printOut } from '../text/streams.js'
import { plural } from '../text/words.js'
import { ask, personAgrees } from './ask.js'
import { paint, printDiff, printJson } from './output.js'
import { printFindings } from './review.js'

interface Options {
  json?: boolean
  reason?: string
  yes?: boolean
}

export function register(queue: Command): void {
  queue
    .description('preview the changes that wait for a person, and in a terminal decide on each')
    .option('--json', 'print JSON')
    .action(previewBatch)
  queue.command('list').description('list what waits, one line each').option('--json', 'print JSON').action(list)
  queue
    .command('show')
    .description("show one item's findings and diff")
    .argument('<id>')
    .option('--json', 'print JSON')
    .action(show)
  queue
    .command('accept')
    .description('approve exactly the content of these items')
    .argument('<id...>')
    .option('--reason <text>', 'why, for the record')
    .option('--yes', 'do not ask')
    .action(accept)
  queue
    .command('reject')
    .description('turn these items down')
    .argument('<id...>')
    .option('--reason <text>', 'why; whoever proposes the same change again is told')
    .option('--yes', 'has no effect: rejecting never asks')
    .action(reject)
}

function reportOf({ id, at, kind, name, cause, reason, confidence, findings, diff, decision }: QueueItem): object {
  return { id, at, kind, name, cause, reason, confidence, findings, diff, decision }
}

const titleOf = ({ id, kind, name, at }: QueueItem): string =>
  `${paint.bold(id)}  ${printable(`${kind} ${name}  ${at}`)}`

function printItem(item: QueueItem): void {
  const confidence = item.confidence === null ? '' : ` (confidence ${item.confidence})`
  printOut(`${titleOf(item)}\n  ${printable(item.reason)}${confidence}`)
  printFindings(item.findings)
  printDiff(`\n${item.diff.replaceAll('\r\n', '\n')}`)
}

async function previewBatch({ json }: Options): Promise<void> {
  const repository = requireRepository(process.cwd())
  const items = waitingItems(repository)
  if (json) return printJson({ items: items.map(reportOf) })
  printOut(
    items.length === 0
      ? 'The queue is empty.'
      : `${plural(items.length, 'change waits', 'changes wait')} for a person.\n`,
  )
  // Nobody should be asked about a diff that went into a pipe.
  const isInteractive = [0, 1, 2].every((descriptor) => isatty(descriptor))
  for (const item of items) {
    printItem(item)
    if (!isInteractive) {
      const command = `${ourCommand(repository)} queue`
      printOut(`  Accept:  ${command} accept ${item.id} --yes\n  Reject:  ${command} reject ${item.id}\n`)
    } else if (!(await askAbout(repository, item))) return
  }
}

/** Whether to go on to the next item. */
async function askAbout(repository: Repository, item: QueueItem): Promise<boolean> {
  const answer = (await ask('Accept, reject, skip or quit? [a/r/S/q]'))?.toLowerCase() ?? 'q'
  try {
    if (/^a(ccept)?$/.test(answer)) await settle(repository, item, true)
    if (/^r(eject)?$/.test(answer)) await settle(repository, item, false, await ask('Why?'))
  } catch (error) {
    printErr(`safety-hooks: ${printable(messageOf(error))}`)
  }
  return !/^q(uit)?$/.test(answer)
}

function list({ json }: Options): void {
  const items = waitingItems(requireRepository(process.cwd()))
  if (json) printJson({ items: items.map(reportOf) })
  else printOut(items.map((item) => `${titleOf(item)}  ${printable(item.cause)}`).join('\n') || 'The queue is empty.')
}

function show(id: string, { json }: Options): void {
  const item = requireItem(requireRepository(process.cwd()), id)
  if (json) printJson(reportOf(item))
  else printItem(item)
}

async function accept(ids: string[], { reason, yes }: Options): Promise<void> {
  const repository = requireRepository(process.cwd())
  const items = ids.map((id) => requireItem(repository, id))
  if (!yes) items.forEach(printItem)
  if (!(await personAgrees('Accept exactly this content?', yes))) return
  for (const item of items) await settle(repository, item, true, reason)
}

async function reject(ids: string[], { reason }: Options): Promise<void> {
  const repository = requireRepository(process.cwd())
  for (const item of ids.map((id) => requireItem(repository, id))) await settle(repository, item, false, reason)
}

async function settle(repository: Repository, item: QueueItem, accepted: boolean, reason = ''): Promise<void> {
  await decideItem(repository, item, accepted, reason)
  printOut(accepted ? printable(`Accepted ${item.id}. ${nextStep(repository, item)}`) : `Rejected ${item.id}.`)
}

function nextStep(repository: Repository, { kind, name, tip }: QueueItem): string {
  if (kind === 'tool-call') return 'The same call now passes when it is made again.'
  if (kind === 'staged') return 'It can now be committed.'
  return resolveCommit(repository, name) === tip
    ? `The next promote merges it. Or merge it yourself, on the default branch: git merge ${shellQuote(name)}`
    : `${name} has moved since, and only what you saw is approved. On the default branch: git merge ${tip}`
}
