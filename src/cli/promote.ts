import type { Command } from 'commander'
import { EXIT } from '../errors.js'
import { actingFeature } from '../gate/feature.js'
import { requireRepository } from '../git/repository.js'
import { printable } from '../text/printable.js'
import { printErr, printOut } from '../text/streams.js'
import { printJson } from './output.js'
import { reportReview } from './review.js'

export function register(command: Command): void {
  command
    .description('review a sandbox branch and, if approved, merge it into the default branch; needs an open gate')
    .argument('<branch>', 'a sandbox branch')
    .option('--feature <name>', 'the feature whose gate must be open')
    .option('--json', 'print JSON')
    .action(runPromote)
}

async function runPromote(branch: string, { feature, json }: { feature?: string; json?: boolean }): Promise<void> {
  const { promote } = await import('../critic/promote.js')
  const promotion = await promote(requireRepository(process.cwd()), branch, actingFeature(feature))
  if ('closed' in promotion) {
    if (json) printJson(promotion.closed)
    printErr(promotion.closed.message)
    process.exitCode = EXIT.badUsage
    return
  }
  reportReview(promotion, json)
  const { target, commit } = promotion
  if (commit && !json) printOut(printable(`${target} now holds ${branch}, at ${commit.slice(0, 7)}.`))
}
