import { createInterface } from 'node:readline/promises'
import { isatty } from 'node:tty'
import { EXIT } from '../errors.js'
import { printErr } from '../text/streams.js'

/** A person's answer, or undefined where there is no terminal to ask on. */
export async function ask(question: string): Promise<string | undefined> {
  if (!isatty(0) || !isatty(2)) return undefined
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')))
  try {
    return (await Promise.race([terminal.question(`${question} `).catch(() => ''), closed])).trim()
  } finally {
    terminal.close()
  }
}

/** Whether a person agreed, or `--yes` did for them. If not, says so and sets the exit code. */
export async function personAgrees(question: string, yes: boolean | undefined): Promise<boolean> {
  if (yes) return true
  const answer = await ask(`${question} [y/N]`)
  if (answer !== undefined && /^y(es)?$/i.test(answer)) return true
  printErr(
    answer === undefined
      ? 'safety-hooks: nothing was done. A person must confirm this: run it in a terminal, or add --yes.'
      : 'Nothing was done.',
  )
  process.exitCode = answer === undefined ? EXIT.needsPerson : EXIT.refused
  return false
}
