import { stripVTControlCharacters } from 'node:util'

// `npm test | tail` and `npm test; echo done` exit 0 whatever the tests did, so only the output can tell.

const READ_LIMIT = 20_000
/** These only show text, and a failure in that text is old news or source code. */
const SHOWS_TEXT = new Set(
  `cat tac head tail less more grep egrep rg ag sed awk cut sort uniq wc tr nl tee jq yq ls find tree echo printf diff git gh
  cd pwd true set export sleep zcat journalctl dmesg`.split(/\s+/),
)
const PREFIX = /^(?:[\s({]+|\w+=\S*\s|(?:do|then|else|if|time|sudo|env|xargs|timeout \S+)\s)*/
const COUNTS_FAILURES =
  /\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^[#ℹ] fail [1-9]|\b(?:failures|errors)[=:] ?[1-9]/im
const COUNTS_SUCCESSES = /\b\d+ (?:passed|passing)\b|^[#ℹ] fail 0|^OK\b|\bBUILD SUCCESS/m
const REPORTS_FAILURE =
  /^ *(?:(?:--- )?FAIL(?:ED)?\b|not ok \d|npm (?:ERR!|error) |Traceback \(most|panic: |fatal: |make.*: \*\*\* |[\w.]*(?:Error|Exception)(?: \[\w+\])?: |(?:\S+[:)] (?:- )?)?error(?:\[\w+\]| [A-Z]+\d+)?: )|: (?:command )?not found$|\bBUILD FAIL/m

/** Whether something but the last program does real work, since the exit code is the last one's alone. */
function hidesExitCode(command: string): boolean {
  const unquoted = command.replace(/<<.*/s, '').replace(/'[^']*'|"[^"]*"/g, "''")
  const earlier = unquoted
    .trim()
    .split(/[|;\n]+/)
    .slice(0, -1)
    .flatMap((list) => list.split('&&'))
  return earlier.some((part) => {
    const [program = '', ...args] = part.replace(PREFIX, '').trim().split(/\s+/)
    return program !== '' && !SHOWS_TEXT.has(program.replace(/.*\//, '')) && !args.includes('logs')
  })
}

export function isHiddenFailure(command: string, output: string): boolean {
  if (!hidesExitCode(command.slice(0, READ_LIMIT))) return false
  const lines = stripVTControlCharacters(output.slice(-READ_LIMIT)).split(/\r?\n/)
  const text = lines.map((line) => line.slice(0, 300).trimEnd()).join('\n')
  // Tests that pass often print the errors that they provoke.
  return COUNTS_FAILURES.test(text) || (REPORTS_FAILURE.test(text) && !COUNTS_SUCCESSES.test(text))
}
