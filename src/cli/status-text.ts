import type { RunSummary } from '../snapshots/report.js'
import type { Status } from '../status/report.js'
import type { TargetChange } from '../status/target-changes.js'
import { printable, truncate } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import { listSome, plural } from '../text/words.js'
import { paint } from './output.js'
import { timeOf } from './snapshots/describe.js'

const SHOWN = 8
const COMMAND_WIDTH = 80

/** Something that needs an answer, and the command that gives it. */
type Item = [text: string, command: string]

const quoted = (command: string): string => `\`${truncate(command, COMMAND_WIDTH)}\``

/** `ours` is how our command is typed here. */
export function describeStatus(status: Status, ours: string): string {
  const sections = Object.entries(itemsOf(status, ours)).filter(([, items]) => items.length > 0)
  const section = ([title, items]: [string, Item[]]): string[] => [
    '',
    paint.bold(title),
    ...items.slice(0, SHOWN).flatMap(([text, command]) => [`  ${printable(text)}`, `    ${printable(command)}`]),
    ...(items.length > SHOWN ? [`  and ${items.length - SHOWN} more, which --json lists`] : []),
  ]
  const { runs, since, gate, guardian } = status
  const summary = [
    ...(sections.length === 0 ? ['Nothing waits for you.'] : []),
    ...(gate.tripped ? [] : ['The gate has not tripped.']),
    ...(guardian
      ? [guardian.enabled ? `Guardian rates the last run ${guardian.health}/100.` : 'Guardian is off.']
      : []),
  ]
  return [
    protectionLine(status),
    ...runs.slice(0, SHOWN).map((run) => printable(runLine(run))),
    ...(runs.length > SHOWN ? [`And ${plural(runs.length - SHOWN, 'earlier run')}: ${ours} snapshots`] : []),
    ...(runs.length === 0 ? [`No agent run has been recorded since ${timeOf(since)}.`] : []),
    ...(summary.length > 0 ? [summary.join(' ')] : []),
    ...sections.flatMap(section),
  ].join('\n')
}

function protectionLine({ guarded, hooks, agents, snapshots }: Status): string {
  const parts = [
    `git hooks ${hooks ? 'on' : 'off'}`,
    agents.length > 0 ? `${agents.join(', ')} wired` : 'no agent wired',
    ...(snapshots ? [`snapshots ${snapshots.state} (${printable(snapshots.detail)})`] : []),
  ]
  return `${guarded ? paint.green('Guarded') : paint.red('NOT GUARDED')}: ${parts.join('; ')}.`
}

function runLine({ agent, from, to, steps, commits, branchesMade, branchesDeleted, pushes }: RunSummary): string {
  const phrase = (lead: string, names: string[]): string[] => (names.length > 0 ? [`${lead} ${listSome(names)}`] : [])
  const deeds = [
    plural(steps, 'step'),
    ...phrase(`${plural(commits.length, 'commit')} on`, [...new Set(commits.map(({ branch }) => branch))]),
    ...phrase('made', branchesMade),
    ...phrase('deleted', branchesDeleted),
    ...phrase('pushed', pushes),
  ]
  const [start, end] = [timeOf(from), timeOf(to)]
  const [day = '', clock] = end.split(' ')
  return `${start} to ${start.startsWith(day) ? clock : end}  ${agent}: ${deeds.join('; ')}.`
}

function itemsOf(status: Status, ours: string): Record<string, Item[]> {
  const { faults, snapshots, policyWarnings, unread, losses, runs, targets, pending, overrides, queue } = status
  const { gate, guardian } = status
  const snapshotFault = snapshots?.state === 'failing' ? [`snapshots: ${snapshots.detail}`] : []
  const unreadParts = unread.map((part) => `could not read ${part}`)
  const [firstOverride] = overrides
  return {
    'Not working': [
      ...faults.map(({ name, detail, fix }): Item => [`${name}: ${detail}`, fix ?? `${ours} doctor`]),
      ...[...snapshotFault, ...policyWarnings, ...unreadParts].map((text): Item => [text, `${ours} doctor`]),
    ],
    'Work lost': [
      ...losses.map(
        ({ paths, command, at, snapshot }): Item => [
          `${listSome(paths)}, by ${quoted(command)} at ${timeOf(at)}`,
          `${ours} undo ${snapshot}`,
        ],
      ),
      ...runs.flatMap(({ unrecoverable }): Item[] =>
        unrecoverable.length > 0 ? [[`${listSome(unrecoverable)}, which no snapshot holds`, `${ours} snapshots`]] : [],
      ),
    ],
    'Forbidden targets changed': targets.map((change) => targetItem(change, ours)),
    'Stopped, until you confirm or reject it': pending.map(({ command, reason, id }) => [
      `${quoted(command)}: ${reason}`,
      `${ours} confirm ${id}`,
    ]),
    'Overridden with SKIP_RSI_HOOK=1': firstOverride
      ? [
          [
            `${firstOverride.detail}${overrides.length > 1 ? `, and ${overrides.length - 1} more` : ''}`,
            `${ours} log --name override --since ${firstOverride.time}`,
          ],
        ]
      : [],
    "In the Critic's queue": queue.map(({ id, kind, name, reason }) => [
      `${kind} ${name}: ${reason}`,
      `${ours} queue show ${id}`,
    ]),
    'The gate is closed': gate.reasons.map((reason) => [reason, `${ours} gate status`]),
    Guardian: guardian?.openSuggestions
      ? [[`${plural(guardian.openSuggestions, 'suggestion')} to answer`, `${ours} guardian respond`]]
      : [],
  }
}

function targetItem(change: TargetChange, ours: string): Item {
  const { paths, branch, sandbox } = change
  const text = `${listSome(paths)} on ${branch}, ${sandbox ? 'a sandbox branch' : 'outside a sandbox'}`
  if ('snapshot' in change) return [text, `${ours} snapshots show ${change.snapshot}`]
  return [text, `git diff ${change.base.slice(0, 12)} ${shellQuote(branch)}`]
}
