import type { ModelAnswer } from '../model/ask.js'
import type { Finding } from '../scan/finding.js'
import type { Review, ReviewVerdict } from './library.js'
import type { Opinion } from './model-review.js'
import { POLICY_CHANGE } from './policy-change.js'

export const MODEL_REJECTED = 'model-rejected'

export type Assessment = Omit<Review, 'queueId'>

export const isBlocking = ({ severity }: Finding): boolean => severity === 'blocking'

const placed = ({ file, line, message }: Finding): string => `${file}:${line}: ${message}`

function findingsOf(opinions: readonly Opinion[]): Finding[] {
  const findings = opinions
    .flatMap((opinion) => opinion.findings)
    .map(({ category, severity, file, line, message }) => ({
      check: category,
      severity,
      file,
      line: Math.max(1, line),
      message,
    }))
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()]
}

/** The verdict on a change, from the local findings and each pass of the model. Approval is what is left last. */
export function judge(
  local: readonly Finding[],
  answers: readonly ModelAnswer<Opinion>[],
  minConfidence: number,
): Assessment {
  const opinions = answers.flatMap((answer) => (answer.ok ? [answer.answer] : []))
  const failure = answers.find((answer) => !answer.ok)
  const confidence = failure || opinions.length === 0 ? null : Math.min(...opinions.map((one) => one.confidence))
  const findings = [...local, ...findingsOf(opinions)]
  const decide = (verdict: ReviewVerdict, cause: string, reason: string): Assessment => {
    return { verdict, confidence, findings, cause, reason }
  }
  const passesSaying = (verdict: Opinion['verdict']): number => opinions.filter((one) => one.verdict === verdict).length
  const blocker = findings.find(isBlocking)
  const doubt = local.find(({ severity }) => severity === 'needs-person')

  if (blocker && local.includes(blocker)) return decide('rejected', 'blocking-finding', placed(blocker))
  if (local.some(({ check }) => check === POLICY_CHANGE)) {
    return decide('queued', POLICY_CHANGE, 'A change to the policy always goes to a person.')
  }
  if (answers.length > 0 && passesSaying('reject') === answers.length) {
    const objection = blocker ? ` ${placed(blocker)}` : ''
    if (confidence !== null && confidence >= minConfidence) {
      return decide('rejected', MODEL_REJECTED, `The model rejected it.${objection}`)
    }
    const reason = `The model would reject it, but its confidence is under ${minConfidence}.${objection}`
    return decide('queued', 'low-confidence', reason)
  }
  if (failure) return decide('queued', failure.cause, failure.detail)
  if (doubt) return decide('queued', 'needs-person', placed(doubt))
  if (new Set(opinions.map((one) => one.verdict)).size > 1) {
    const reason = `The passes disagree: ${passesSaying('approve')} of ${opinions.length} approve.`
    return decide('queued', 'passes-disagree', reason)
  }
  if (confidence === null || passesSaying('unsure') > 0) return decide('queued', 'unsure', 'The model is unsure.')
  if (blocker) return decide('queued', 'unsure', `The model approves, yet objects to ${placed(blocker)}`)
  if (confidence < minConfidence) {
    return decide('queued', 'low-confidence', `The confidence is ${confidence}, and approval needs ${minConfidence}.`)
  }
  return decide('approved', 'model-approved', 'Nothing blocks it, and the model approves.')
}
