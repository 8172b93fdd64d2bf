import { EXIT } from '../errors.js'
import type { RunOutcome } from '../safeguards/run-command.js'
import { printable } from '../text/printable.js'
import { printErr } from '../text/streams.js'

/** The parser drops the `--`, and without it our own words cannot be told from the command's. */
export function splitAtDashes(words: string[]): { own: string[]; command: string[] } {
  const dashes = process.argv.indexOf('--')
  const command = dashes === -1 ? [] : process.argv.slice(dashes + 1)
  return { own: words.slice(0, words.length - command.length), command }
}

export function passOnOutcome(outcome: RunOutcome): void {
  const problem =
    'stoppedBy' in outcome ? `stopped the run, since the gate was disabled: ${outcome.stoppedBy}` : outcome.problem
  if (problem) printErr(`safety-hooks: ${printable(problem)}`)
  process.exitCode = 'stoppedBy' in outcome ? EXIT.badUsage : outcome.exitCode
}

/** Gathers every value of an option that can be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}
