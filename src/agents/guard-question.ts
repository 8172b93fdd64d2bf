import { judgeCommand } from '../guard/judge.js'
import { printable } from '../text/printable.js'
import { redact, redactAndCut } from '../text/redact.js'

const COMMAND_LIMIT = 5
const LEAD_IN =
  /^(?:[\s:,]+|(?:please|check|judge|is|it|safe|ok|to|can|may|should|i|we|run|what|how|about|this)\b(?=[\s:,]))*/i
const LEAD_OUT = /\s+(?:safe|ok|okay)(?: to run)?\?$/i

/** The commands in what follows the mention: those marked as code, or else all of it. */
function commandsIn(question: string): string[] {
  const fenced = [...question.matchAll(/^[ \t]*```\w*\r?\n(.*?)^[ \t]*```/gms)]
  const text = question.replace(LEAD_IN, '').trim()
  // After a command's first word, backticks are the shell's own.
  const marked = fenced.length > 0 || !text.startsWith('`') ? fenced : [...text.matchAll(/`+([^`]+)`+/g)]
  const commands = marked.length > 0 ? marked.map(([, code = '']) => code) : [text.replace(LEAD_OUT, '')]
  return commands.map((command) => command.replaceAll('\r\n', '\n').trim()).filter(Boolean)
}

/** Answers "@meta-safety-guard COMMAND". Nothing is run, and no stop is recorded. */
export async function answerGuardQuestion(question: string, cwd: string): Promise<string> {
  const commands = commandsIn(question)
  if (commands.length === 0) return 'safety-hooks: give the guard a command, as in: @meta-safety-guard git reset --hard'
  const lines: string[] = []
  for (const command of commands.slice(0, COMMAND_LIMIT)) {
    const { verdict, rule, reason } = await judgeCommand(command, { cwd })
    const subject = redactAndCut(command, 200)
    lines.push(
      `safety-hooks: the guard's verdict on \`${subject}\` is ${verdict}${rule ? ` (${rule})` : ''}. ${redact(reason)}`,
    )
  }
  if (commands.length > COMMAND_LIMIT) lines.push(`Only the first ${COMMAND_LIMIT} commands were judged.`)
  return [...lines, 'This was a question, and nothing was run.'].map(printable).join('\n')
}
