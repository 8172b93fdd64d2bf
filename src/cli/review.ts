import type { Command } from 'commander'
import type { Review, ReviewVerdict } from '../critic/library.js'
import { reviewChange } from '../critic/library.js'
import { EXIT, UserError } from '../errors.js'
import type { Finding } from '../scan/finding.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { paint, printJson } from './output.js'

interface Options {
  staged?: boolean
  feature?: string
  json?: boolean
}

export function register(command: Command): void {
  command
    .description('have the Critic judge a sandbox branch or the index: exit 0 approved, 1 rejected, 3 queued')
    .argument('[branch]', 'the branch, as it differs from the default branch')
    .option('--staged', 'review what is in the index')
    .option('--feature <name>', 'the feature that proposes the change')
    .option('--json', 'print JSON')
    .action(async (branch: string | undefined, { staged, feature, json }: Options) => {
      if (Boolean(branch) === Boolean(staged)) {
        throw new UserError('Name a branch or give --staged, as in: review rsi-sandbox-1')
      }
      reportReview(await reviewChange(branch ? { branch } : { staged: true }, { feature }), json)
    })
}

const EXIT_CODES: Record<ReviewVerdict, number> = {
  approved: EXIT.done,
  rejected: EXIT.refused,
  queued: EXIT.needsPerson,
}

export function printFindings(findings: readonly Finding[]): void {
  for (const { file, line, severity, check, message } of findings) {
    printOut(printable(`  ${file}:${line}  ${severity} (${check})  ${message}`))
  }
}

/** Prints a verdict and sets the exit code that goes with it. */
export function reportReview(review: Review, json: boolean | undefined): void {
  const { verdict, confidence, reason, findings, queueId } = review
  process.exitCode = EXIT_CODES[verdict]
  if (json) {
    printJson(review)
    return
  }
  const colour = { approved: paint.green, rejected: paint.red, queued: paint.yellow }[verdict]
  const item = verdict === 'queued' && queueId ? ` as ${queueId}` : ''
  printOut(`${colour(verdict)}${item}${confidence === null ? '' : ` (confidence ${confidence})`}: ${printable(reason)}`)
  printFindings(findings)
}
