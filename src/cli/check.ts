import type { Command } from 'commander'
import { EXIT, UserError } from '../errors.js'
import { GitTimeoutError, limitGitCalls } from '../git/run.js'
import { applyMemory } from '../guard/confirmations/apply.js'
import { judgeCommand } from '../guard/judge.js'
import { COMMAND_BYTES_LIMIT, DEFAULT_DEADLINE_MS } from '../guard/limits.js'
import { type ExplainedStep, hookNotes, type Judgement, unreadable, type Verdict } from '../guard/verdict.js'
import { loadPolicy } from '../policy/in-force.js'
import { LOG_HEADING } from '../safeguards/trigger.js'
import { ourCommand } from '../state/installation.js'
import { repositoryAround } from '../state/repository-around.js'
import { decodeText } from '../text/decode.js'
import { printable } from '../text/printable.js'
import { shellQuote } from '../text/shell-quote.js'
import { printErr, printOut, readStdin, warn } from '../text/streams.js'
import { paint, printJson } from './output.js'

const EXIT_CODES: Record<Verdict, number> = { allow: EXIT.done, block: EXIT.refused, 'needs-confirm': EXIT.needsPerson }
const COLOURS = { allow: 'green', block: 'red', 'needs-confirm': 'yellow' } as const

export function register(command: Command): void {
  command
    .description('judge a shell command by what it would destroy, without running it')
    .argument('<command...>', 'the command in quotes, after --; or - to read it from standard input')
    .option('--explain', 'show each step; use up no confirmation, and leave no stop waiting')
    .option('--json', 'print the verdict as JSON')
    .action(async (words: string[], { explain, json }: { explain?: boolean; json?: boolean }) => {
      const cwd = process.cwd()
      const command = commandIn(words)
      limitGitCalls(DEFAULT_DEADLINE_MS)
      const judged =
        command === undefined
          ? unreadable('', 'The command is too large: the limit is 1 MB.')
          : await judgeCommand(command, { cwd, explain })
      const logLines: (() => void)[] = []
      const deferLog = (write: () => void): unknown => logLines.push(write)
      // Scripts run the command once this passes, so a pass uses up the confirmation. Explaining only looks.
      const judgement = await applyMemory(judged, { cwd, explain, deferLog }).catch((error: unknown) => {
        if (error instanceof GitTimeoutError) return judged
        throw error
      })
      const { steps, bypass: _bypass, stakes: _stakes, losses: _losses, creates: _creates, ...report } = judgement
      if (judged.rule !== 'unreadable') await warnOfInvalidPolicy(cwd)
      if (json) printJson({ ...report, ...(explain && { steps }) })
      else printOut([...(explain ? steps.flatMap(describeStep) : []), ...describe(judgement, cwd)].join('\n'))
      if (logLines.length > 0 && !json) printErr(LOG_HEADING)
      for (const write of logLines) write()
      process.exitCode = EXIT_CODES[judgement.verdict]
    })
}

/** Undefined for input past the limit. */
function commandIn(words: readonly string[]): string | undefined {
  const [first = ''] = words
  if (words.length === 1 && first === '-') {
    const bytes = readStdin(COMMAND_BYTES_LIMIT)
    return bytes && decodeText(bytes)
  }
  if (words.length === 1) return first
  if (/\s/.test(first)) throw new UserError("Give the whole command as one argument, such as: check -- 'rm -rf dist'")
  return words.map((word) => (/^\w+=\S*$/.test(word) ? word : shellQuote(word))).join(' ')
}

async function warnOfInvalidPolicy(cwd: string): Promise<void> {
  const repository = repositoryAround(cwd)
  for (const warning of repository ? (await loadPolicy(repository)).warnings : []) warn(printable(warning))
}

function labelOf({ verdict, rule }: Judgement | ExplainedStep): string {
  return paint[COLOURS[verdict]](verdict) + (rule ? ` (${rule})` : '')
}

function describeStep(step: ExplainedStep, index: number): string[] {
  const details = [
    `in ${step.cwd ?? 'a folder that cannot be worked out'}`,
    ...step.effects,
    ...(step.reason ? [step.reason] : []),
  ]
  return [
    `${index + 1}. ${printable(step.command) || '(no program)'}: ${labelOf(step)}`,
    ...details.map((line) => `     ${printable(line)}`),
  ]
}

function describe(judgement: Judgement, cwd: string): string[] {
  const { reason, id } = judgement
  const confirm = id
    ? [
        `  A person can let it run once:  ${ourCommand(repositoryAround(cwd))} confirm ${id}`,
        ...hookNotes(judgement).map((note) => `  ${note}`),
      ]
    : []
  return [`safety-hooks: ${labelOf(judgement)}`, `  ${printable(reason)}`, ...confirm]
}
