import { messageOf, UserError } from '../errors.js'
import type { Check } from '../install/check.js'
import type { Step } from '../install/file-steps.js'
import { printable, printableLines } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { paint } from './output.js'

export const LABELS: Record<Check['status'], string> = {
  ok: paint.green('ok     '),
  warning: paint.yellow('warning'),
  fault: paint.red('fault  '),
}

export function printCheck({ name, status, detail, fix }: Check): void {
  printOut(`${LABELS[status]} ${printable(`${name}: ${detail}`)}`)
  // Further lines are for pasting, so they are not indented.
  if (fix && status !== 'ok') printOut(`        Fix: ${printableLines(fix)}`)
}

export function printStep({ description }: Step): void {
  printOut(`  - ${printable(description)}`)
}

/** Applies a plan and says what each step did. */
export async function carryOut(steps: readonly Step[], command: string): Promise<void> {
  for (const step of steps) {
    try {
      await step.apply()
    } catch (error) {
      throw new UserError(
        `Could not ${step.description}: ${messageOf(error)}\nThe ${command} is not complete. Put that right, and run it again.`,
      )
    }
    printStep(step)
  }
}
