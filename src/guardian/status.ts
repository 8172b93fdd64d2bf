import { printable } from '../text/printable.js'
import { table } from '../text/table.js'
import { plural } from '../text/words.js'
import { assessHealth, type Health } from './health.js'
import type { Guardian } from './memory.js'
import { missingModel } from './missing-model.js'
import { findOffer } from './respond/offer.js'
import { openSuggestions } from './review/reviews.js'
import { findSession } from './session/find.js'
import type { Session } from './session/state.js'
import { TRIGGERS, type Trigger } from './thresholds.js'
import { percent } from './triggers.js'

export interface GuardianStatus {
  session: Session | undefined
  health: Health
  triggers: Trigger[]
  openSuggestions: number
  enabled: boolean
  missingModel: string | null
}

/** Of the named session, or else the latest. */
export async function statusOf(guardian: Guardian, id: string | undefined): Promise<GuardianStatus> {
  const session = findSession(guardian, id)
  const missing = await missingModel(guardian.repository)
  const offer = findOffer(guardian, { session: id })
  const asksInVain = missing && offer?.firing?.trigger === 'code-volume'
  return {
    session,
    health: assessHealth(guardian, session, { canReview: !missing }),
    triggers: TRIGGERS.filter((name) => session?.fired.some(({ trigger }) => trigger === name)),
    openSuggestions: offer && !asksInVain ? openSuggestions(offer.review).length : 0,
    enabled: guardian.config.enabled,
    missingModel: missing ?? null,
  }
}

export const describeSwitchedOff = (command: string): string =>
  `Guardian is switched off. To switch it on: ${command} config set enabled true`

/** `command` is `guardian`, spelled so that it runs as printed. */
export function describeStatus(status: GuardianStatus, command: string): string[] {
  const { session, health, triggers, openSuggestions: open, enabled, missingModel: missing } = status
  const subject = session ? `${session.agent} session ${printable(session.id)}` : 'no agent session has been seen yet'
  return [
    `Health ${health.health}/100 (${subject})`,
    ...table([...vitalRows(health, session), ['Triggers fired', triggers.join(', ') || 'none']]),
    '',
    health.recommendations.length > 0 ? 'Recommendations:' : 'No recommendations.',
    ...health.recommendations.map((line) => `  - ${line}`),
    ...(open > 0 ? [`${plural(open, 'suggestion')} to answer: ${command} respond`] : []),
    ...(enabled ? [] : [describeSwitchedOff(command)]),
    ...(missing ? [`Reviews run the local checks only. ${missing}`] : []),
  ]
}

function vitalRows(health: Health, session: Session | undefined): string[][] {
  const { errorRate, correctionRate, fileChurn, contextUse, reviewAcceptance, unreviewedLines } = health
  const { calls = '', prompts = '' } = session?.recent ?? {}
  return [
    ['Error rate', `${percent(errorRate)} of ${plural(calls.length, 'recent tool call')}`],
    ['Correction rate', `${percent(correctionRate)} of ${plural(prompts.length, 'recent prompt')}`],
    ['File churn', `${plural(fileChurn, 'edit')} to one file in the last 10 minutes`],
    ['Context use', contextUse === 'unknown' ? contextUse : percent(contextUse)],
    ['Review acceptance', reviewAcceptance === null ? 'no feedback yet' : percent(reviewAcceptance)],
    ['Unreviewed', plural(unreviewedLines, 'line')],
  ]
}
