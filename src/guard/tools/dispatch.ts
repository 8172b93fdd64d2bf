import { truncate } from '../../text/printable.js'
import { judgeAction, type Setting } from '../engine.js'
import type { Deadline } from '../limits.js'
import type { Judgement, Stop } from '../verdict.js'
import { ordersIn } from './instructions.js'
import { findIntent } from './intents.js'

const QUOTED_LENGTH = 120
const RUN = /^(?:run|execute|use|do|call|invoke|.{0,60} by (?:running|executing))\b/i
const BARE_COMMAND = /^(?:sudo|rm|git|terraform|kubectl|docker|dropdb|psql|dd)\s/
/** In prose, these mean that the text was no whole command. */
const NOT_A_COMMAND = ['unreadable', 'unknown-target']

/** Judges the instruction that a subagent is about to be given. Only a plain order to destroy stops it. */
export function judgeDispatch(instruction: string, cwd: string): Promise<Judgement> {
  const ownStops = async ({ deadline }: Setting): Promise<Stop[]> => {
    const stops: Stop[] = []
    for (const order of ordersIn(instruction)) {
      const intent = findIntent(order, cwd, true)
      const command = commandIn(order) ?? intent?.command
      const measured = command ? await measure(command, cwd, deadline) : undefined
      if (!measured && !intent?.plain) continue
      stops.push({
        verdict: 'needs-confirm',
        rule: 'destructive-dispatch',
        loss: `The subagent would be told: "${truncate(order, QUOTED_LENGTH)}". ${intent?.plain ? intent.cost : measured?.reason}`,
        stakes: measured?.stakes ?? {},
        bypass: measured?.bypass,
      })
    }
    return stops
  }
  return judgeAction({ description: `subagent: ${instruction}`, walk() {}, isQuick: true, ownStops }, { cwd })
}

async function measure(command: string, cwd: string, deadline: Deadline): Promise<Judgement | undefined> {
  const { judgeCommand } = await import('../judge.js')
  const judgement = await judgeCommand(command, { cwd, deadlineMs: deadline.remaining() })
  // Tells a command that took too long from one that was only prose.
  deadline.remaining()
  return judgement.verdict === 'allow' || NOT_A_COMMAND.includes(judgement.rule ?? '') ? undefined : judgement
}

function commandIn(order: string): string | undefined {
  const quoted = order.match(/`([^`]+)`|(?<=\s)"([^"]+)"$|(?<=\s)'([^']+)'$/)
  if (quoted && (RUN.test(order) || quoted.index === 0)) return quoted[1] ?? quoted[2] ?? quoted[3]
  const bare = order.replace(RUN, '').trim()
  // The sentence may go on after the command.
  return BARE_COMMAND.test(bare) ? bare.replace(/ (?:to|in|on|so|for|if|from|before|after|because) .*/, '') : undefined
}
