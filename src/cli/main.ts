import { EXIT, messageOf } from '../errors.js'
import { printableLines } from '../text/printable.js'
import { printErr } from '../text/streams.js'

async function main(args: string[]): Promise<void> {
  // What runs on every commit or tool call is dispatched here, ahead of the argument parser and its start-up cost.
  const [command, subject, ...rest] = args
  if (command === 'hook') {
    if (subject === 'mend') return (await import('../install/repair.js')).repairHooks()
    return (await import('../hooks/entry.js')).runGitHook(subject, rest)
  }
  if (!args.some((arg) => arg.startsWith('-'))) {
    if (command === 'agent' && subject && rest.length === 0) {
      await (await import('../agents/entry.js')).runAgentHook(subject)
      // The agent is waiting, and all that is left is to collect garbage.
      return process.nextTick(() => process.exit())
    }
    if (command === 'gate' && subject === 'check' && rest.length <= 1)
      return (await import('./gate-check.js')).runGateCheck(rest[0])
  }
  await (await import('./program.js')).runProgram(args)
}

main(process.argv.slice(2)).catch((error: unknown) => {
  printErr(`safety-hooks: ${printableLines(messageOf(error))}`)
  if (process.env.SAFETY_HOOKS_DEBUG && error instanceof Error) printErr(error.stack ?? '')
  process.exitCode = EXIT.badUsage
})
