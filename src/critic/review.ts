import { messageOf } from '../errors.js'
import { recordSample } from '../gate/auto-disable.js'
import { actingFeature, featureNamed } from '../gate/feature.js'
import type { Repository } from '../git/repository.js'
import type { Policy } from '../policy/schema.js'
import { ourCommand } from '../state/installation.js'
import { printable } from '../text/printable.js'
import { warn } from '../text/streams.js'
import { askForOpinions } from './model-review.js'
import { decidedItem, dropObsolete, enqueue, markCallUsed } from './queue.js'
import type { Review } from './review-result.js'
import type { Subject } from './subject.js'
import { isBlocking, type Judgement, judge } from './verdict.js'

/** Findings in one review. The gravest are kept. */
const FINDING_LIMIT = 200

interface ReviewSettings {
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
  const answers = isBlocked ? [] : await askForOpinions(repository, policy, subject, { passes, due })
  const judgement = trimmed(judge(subject.findings, answers, policy.critic.min_confidence))
  const rejected = judgement.verdict === 'rejected'
  await keeping('count this review', () => recordSample(repository, policy, { kind: 'review', rejected }))

  const isQueued = judgement.verdict === 'queued'
  const id = isQueued ? await keeping('queue this change', () => enqueue(repository, subject, judgement)) : undefined
  await keeping('tidy the queue', () => dropObsolete(repository, subject, id))
  const next = id ? `A person decides with: ${ourCommand(repository)} queue` : 'It could not be stored in the queue.'
  return { ...judgement, reason: isQueued ? `${judgement.reason} ${next}` : judgement.reason, queueId: id ?? null }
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

function trimmed(judgement: Judgement): Judgement {
  const findings = (['blocking', 'needs-person', 'note'] as const)
    .flatMap((wanted) => judgement.findings.filter(({ severity }) => severity === wanted))
    .slice(0, FINDING_LIMIT)
  return { ...judgement, findings }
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
