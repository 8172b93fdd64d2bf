import { fieldsOf, textIn } from './fields.js'

const FAILING_EXIT =
  /^(?:Exit code:?|Process exited with code|<(?:shellId: \S+ completed|exited) with exit code) -?[1-9]/im

/**
 * Every payload in which an agent's `failureIn` finds a failure matches this, as JSON text in lower case, and the sh
 * filter hands it over. A POSIX pattern. Its last part is a letter or a digit that is spelled with an escape.
 */
export const MAY_SHOW_FAILURE =
  '(error|failure)\\\\*"|code([^a-z0-9]|\\\\[nrt])*(0[.e]|[1-9])|\\\\u00(2[02d]|3[0-9a]|[4-7])'

/** A command's output if it shows a failing exit code, as a field or as a line that the agent added. */
export function failedOutput(response: unknown): string | undefined {
  const fields = fieldsOf(response)
  const code = fields.exitCode ?? fields.exit_code
  if (typeof code !== 'number')
    return typeof response === 'string' && FAILING_EXIT.test(response) ? response : undefined
  const output = ['stderr', 'stdout', 'output'].map((name) => textIn(fields, name)).filter(Boolean)
  return code === 0 ? undefined : [`Exit code ${code}`, ...output].join('\n')
}
