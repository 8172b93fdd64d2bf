import { EXIT } from '../errors.js'
import { checkGate } from '../gate/library.js'
import { printErr } from '../text/streams.js'

export async function runGateCheck(feature: string | undefined): Promise<void> {
  const { open, message } = await checkGate(feature)
  if (open) return
  printErr(message)
  process.exitCode = EXIT.badUsage
}
