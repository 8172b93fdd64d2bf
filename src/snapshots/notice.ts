import { contextUnlessNewer } from '../safeguards/run.js'
import { safeguardTriggered } from '../safeguards/trigger.js'
import { ourCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import { listSome } from '../text/words.js'
import { toText } from './paths.js'
import type { StepEnd, StepLoss, StepStart } from './steps.js'
import type { SnapshotStore } from './store.js'

const NAMES_SHOWN = 8
const PATHS_IN_COMMAND = 50

export function nameOfLoss({ kind, name, id }: StepLoss): string {
  const text = toText(name)
  if (kind === 'staged') return `what was staged of ${text}`
  if (kind === 'branch') return `commits on ${text}`
  return kind === 'stash' ? `${text} ${id.slice(0, 7)}` : text
}

const listed = (names: string[]): string => printable(listSome(names, NAMES_SHOWN))

/** What the agent and the user must hear of a step, which is also logged. Undefined for nearly every step. */
export function noticeOf({ repository }: SnapshotStore, step: StepStart, end: StepEnd): string | undefined {
  const losses = end.losses.filter(({ minor }) => !minor)
  const saved = losses.filter(({ kind }) => kind !== 'unsaved').map(nameOfLoss)
  const unsaved = losses.filter(({ kind }) => kind === 'unsaved').map(nameOfLoss)
  const targets = [...new Set(end.forbidden.filter(({ sandbox }) => !sandbox).map(({ path }) => toText(path)))]
  const where = step.workTree === repository.workTree ? '' : ` in ${printable(step.workTree)}`
  const [ours, context] = [ourCommand(repository), contextUnlessNewer(repository, step.session)]
  const lines: string[] = []
  if (saved.length > 0) {
    lines.push(
      `safety-hooks: that step destroyed work${where} that no commit holds: ${listed(saved)}.`,
      `Unless the user wanted that, bring it back now: ${ours} undo ${step.id} --yes`,
    )
  }
  if (unsaved.length > 0)
    lines.push(
      `safety-hooks: that step destroyed ${listed(unsaved)}${where}, which no snapshot holds. The user must be told.`,
    )
  if (losses.length > 0) {
    // Safeguard 19-work-lost: each is a way of losing work that the guard did not see coming.
    safeguardTriggered('19-work-lost', `${step.id} ${listed([...saved, ...unsaved])}: ${step.command}`, context)
  }
  if (targets.length > 0) {
    const paths = targets.slice(0, PATHS_IN_COMMAND).map((path) => shellQuote(printable(`${step.workTree}/${path}`)))
    lines.push(
      `safety-hooks: that step changed ${listed(targets)}${where}, which the policy forbids outside a sandbox branch.`,
      `Agents read such files from the work tree, so it is in force already. Unless the user asked for it, put it back: ${ours} restore ${step.id} --yes -- ${paths.join(' ')}`,
    )
    // Safeguard 20-target-changed: an edit of an agent's rules takes effect with no commit for a hook to refuse.
    safeguardTriggered('20-target-changed', `${step.id} ${listed(targets)}: ${step.command}`, context)
  }
  return lines.join('\n') || undefined
}
