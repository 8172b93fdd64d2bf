import { messageOf } from '../errors.js'
import { actingFeature, featureNamed } from '../gate/feature.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { ourCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'
import { warn } from '../text/streams.js'
import { briefingOn } from './briefing.js'
import type { Review } from './library.js'
import { askForOpinions } from './model-review.js'
import { answeredItem, decidedItem, dropObsolete, enqueue, markCallUsed } from './queue.js'
import { countOnce, keepAnswers, standingOpinions } from './standing.js'
import type { Subject } from './subject.js'
import { type Assessment, isBlocking, judge, MODEL_REJECTED } from './verdict.js'

/** Findings in one review. The gravest are kept. */
const FINDING_LIMIT = 200

export interface ReviewSettings {
  feature?: string
  /** When the verdict is needed by, on the clock of `performance.now()`. */
  due?: number
}

/** Judges a subject, counts the verdict toward auto-disable, and queues it if a person must decide. */
export async function review(
  repository: Repository,
  policy: Policy,
  subject: Subject,
  { feature, due }: ReviewSettings = {},
): Promise<Review> {
  const { kind } = featureNamed(policy, actingFeature(feature))
  const isBlocked = subject.findings.some(isBlocking)
  const decided = isBlocked ? undefined : await personsDecision(repository, subject)
  if (decided) return decided

  const passes = kind === 'code-self-modification' ? policy.critic.self_modification_passes : 1
  // What a local check rejects never leaves the machine.
  const assessment = trimmed(
    isBlocked
      ? judge(subject.findings, [], policy.critic.min_confidence)
      : await judgeWithModel(repository, policy, subject, passes, due),
  )
  await keeping('count this review', () => countOnce(repository, policy, subject, assessment.verdict === 'rejected'))

  const isQueued = assessment.verdict === 'queued'
  const isForPerson = isQueued || assessment.cause === MODEL_REJECTED
  const id = isForPerson
    ? await keeping('queue this change', () => enqueue(repository, subject, assessment))
    : undefined
  await keeping('tidy the queue', () => dropObsolete(repository, subject, id))
  const reason = [assessment.reason, ...nextStep(`${ourCommand(repository)} queue`, isQueued, id)].join(' ')
  return { ...assessment, reason, queueId: (isQueued && id) || null }
}

function nextStep(queue: string, isQueued: boolean, id: string | undefined): string[] {
  if (isQueued) return [id ? `A person decides with: ${queue}` : 'It could not be stored in the queue.']
  return id ? [`That stands until the content changes. A person can overrule it with: ${queue} accept ${id}`] : []
}

/** The model is asked only for the passes that it has not yet answered on this content. */
async function judgeWithModel(
  repository: Repository,
  policy: Policy,
  subject: Subject,
  passes: number,
  due: number | undefined,
): Promise<Assessment> {
  const briefing = briefingOn(repository, policy, subject)
  const question = { digest: subject.digest, basis: briefing.basis, minConfidence: policy.critic.min_confidence }
  const standing = standingOpinions(repository, question)
  // Release 0.1.0 kept a model's answer nowhere but in the queue.
  const queued = standing === undefined && answeredItem(repository, subject)
  if (queued) {
    const { confidence, findings, cause, reason } = queued
    return { verdict: 'queued', confidence, findings, cause, reason }
  }
  const known = Array.from({ length: Math.max(passes, standing?.length ?? 0) }, (_, pass) => standing?.[pass] ?? null)
  const asked = await askForOpinions(repository, policy, briefing, { known, due })
  const kept =
    known.includes(null) && (await keeping('keep this verdict', () => keepAnswers(repository, question, asked)))
  return judge([...subject.findings, ...briefing.notes], kept || asked, question.minConfidence)
}

async function personsDecision(repository: Repository, subject: Subject): Promise<Review | undefined> {
  const item = decidedItem(repository, subject)
  if (!item?.decision) return undefined
  const { accepted, by, reason } = item.decision
  if (accepted && item.kind === 'tool-call') await keeping('mark it as used', () => markCallUsed(repository, item))
  return {
    verdict: accepted ? 'approved' : 'rejected',
    confidence: null,
    findings: item.findings,
    cause: accepted ? 'person-accepted' : 'person-rejected',
    reason: `${by} ${accepted ? 'accepted' : 'rejected'} exactly this change${reason ? `: ${reason}` : '.'}`,
    queueId: item.id,
  }
}

function trimmed(assessment: Assessment): Assessment {
  const findings = (['blocking', 'needs-person', 'note'] as const)
    .flatMap((wanted) => assessment.findings.filter(({ severity }) => severity === wanted))
    .slice(0, FINDING_LIMIT)
  return { ...assessment, findings }
}

/** A read-only or full disk changes no verdict. */
async function keeping<Result>(what: string, write: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await write()
  } catch (error) {
    warn(`could not ${what}: ${printable(messageOf(error))}`)
    return undefined
  }
}
