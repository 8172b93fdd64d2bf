import { fieldsOf, textIn } from './fields.js'

const FAILING_EXIT =
  /^(?:Exit code:?|Process exited with code|<(?:shellId: \S+ completed|exited) with exit code) -?[1-9]/im

/** A command's output if it shows a failing exit code, as a field or as a line that the agent added. */
export function failedOutput(response: unknown): string | undefined {
  const fields = fieldsOf(response)
  const code = fields.exitCode ?? fields.exit_code
  if (typeof code !== 'number')
    return typeof response === 'string' && FAILING_EXIT.test(response) ? response : undefined
  const output = ['stderr', 'stdout', 'output'].map((name) => textIn(fields, name)).filter(Boolean)
  return code === 0 ? undefined : [`Exit code ${code}`, ...output].join('\n')
}
