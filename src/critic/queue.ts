import { UserError } from '../errors.js'
import { gitUser } from '../git/config.js'
import { isAncestor } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { findDefaultBranch } from '../policy/default-branch.js'
import { policyFor } from '../policy/shortcut.js'
import { redactSecrets } from '../scan/secrets.js'
import { ourCommand } from '../state/installation.js'
import { openStore } from '../state/store.js'
import { redact } from '../text/redact.js'
import { approveReviewed } from './approval.js'
import { INVALID_POLICY } from './policy-change.js'
import { itemIdOf, itemIds, type QueueItem, readItem, readItems, removeItem, writeItem } from './queue-store.js'
import type { Subject } from './subject.js'
import { type Assessment, MODEL_REJECTED } from './verdict.js'

/** Characters of a diff that an item keeps. */
const PREVIEW_LIMIT = 1_000_000
// Redacted and then dropped, so that a secret which the cut would halve is still recognised.
const SECRET_LENGTH = 20_000
const DECISION_LIFE_MS = 30 * 24 * 60 * 60 * 1000
// An agent's hook and the MCP server may each review the same call, so its first use cannot end an acceptance at once.
const USED_CALL_LIFE_MS = 60_000

const fromNow = (milliseconds: number): string => new Date(Date.now() + milliseconds).toISOString()
/** What the model rejected waits for nobody. It is an item only so that a person can overrule the model. */
const isWaiting = ({ decision, cause }: QueueItem): boolean => !decision && cause !== MODEL_REJECTED
const hasExpired = (item: QueueItem): boolean =>
  item.decision ? item.decision.expires <= fromNow(0) : !isWaiting(item) && item.at <= fromNow(-DECISION_LIFE_MS)

function hasLanded(repository: Repository, { tip }: QueueItem): boolean {
  return tip !== null && isAncestor(repository, tip, findDefaultBranch(repository).localRef)
}

export function waitingItems(repository: Repository): QueueItem[] {
  return readItems(openStore(repository)).filter((item) => isWaiting(item) && !hasLanded(repository, item))
}

export function requireItem(repository: Repository, idOrPrefix: string): QueueItem {
  const store = openStore(repository)
  const [id, another] = itemIds(store).filter((candidate) => idOrPrefix.length >= 4 && candidate.startsWith(idOrPrefix))
  const item = id && !another ? readItem(store, id) : undefined
  if (item) return item
  const problem = another ? 'Several items start with' : 'The queue has no item'
  throw new UserError(`${problem} "${idOrPrefix}". List them with: ${ourCommand(repository)} queue list`)
}

/** The item in which a person has decided on exactly this content, while that decision holds. */
export function decidedItem(repository: Repository, subject: Subject): QueueItem | undefined {
  const item = readItem(openStore(repository), itemIdOf(subject.digest))
  if (!item?.decision || item.digest !== subject.digest || hasExpired(item)) return undefined
  // A change that landed and was reverted needs a new decision.
  return item.decision.accepted && hasLanded(repository, item) ? undefined : item
}

/** The item that waits with a model's answer on exactly this content. */
export function answeredItem(repository: Repository, subject: Subject): QueueItem | undefined {
  const item = readItem(openStore(repository), itemIdOf(subject.digest))
  return item?.digest === subject.digest && isWaiting(item) && item.confidence !== null ? item : undefined
}

export function markCallUsed(repository: Repository, item: QueueItem): void {
  const expires = fromNow(USED_CALL_LIFE_MS)
  if (item.decision && expires < item.decision.expires) {
    writeItem(openStore(repository), { ...item, decision: { ...item.decision, expires } })
  }
}

/** Drops what a new review of this subject makes obsolete, and decisions that have run out. */
export function dropObsolete(repository: Repository, subject: Subject, keptId?: string): void {
  const store = openStore(repository)
  for (const item of readItems(store)) {
    const isSameSource = subject.kind !== 'tool-call' && item.kind === subject.kind && item.name === subject.name
    const isSuperseded = !item.decision && (isSameSource || item.digest === subject.digest)
    if (item.id !== keptId && (isSuperseded || hasExpired(item))) removeItem(store, item.id)
  }
}

export async function enqueue(repository: Repository, subject: Subject, assessment: Assessment): Promise<string> {
  const { digest, kind, name, onto, tip, changes } = subject
  const { cause, reason, confidence, findings } = assessment
  const id = itemIdOf(digest)
  const diff = await preview(subject.diff)
  // A person may have decided while the model was being asked.
  if (decidedItem(repository, subject)) return id
  const identity = { id, digest, at: fromNow(0), kind, name, onto, tip, changes }
  writeItem(openStore(repository), { ...identity, cause, reason, confidence, findings, diff, decision: null })
  return id
}

// What only might be a secret stays readable: the person has to judge it.
async function preview(diff: string): Promise<string> {
  const redacted = await redactSecrets(diff.slice(0, PREVIEW_LIMIT + SECRET_LENGTH), { keepUncertain: true })
  if (diff.length <= PREVIEW_LIMIT + SECRET_LENGTH) return redacted
  return `${redacted.slice(0, -SECRET_LENGTH)}\n[The preview ends here, and the change goes on.]\n`
}

/** Accepting approves the content that was previewed, whatever its branch holds by now. */
export async function decideItem(
  repository: Repository,
  item: QueueItem,
  accepted: boolean,
  reason: string,
): Promise<void> {
  if (item.decision?.accepted && !accepted && item.changes.length > 0) {
    throw new UserError(`${item.id} is already accepted, and an approval cannot be withdrawn.`)
  }
  const invalid = accepted && item.findings.find(({ check }) => check === INVALID_POLICY)
  if (invalid) throw new UserError(`${item.id} cannot be accepted. ${invalid.message}`)
  if (accepted && item.changes.length > 0) {
    approveReviewed(repository, await policyFor(repository), item, { via: 'queue', reason })
  }
  const who = { at: fromNow(0), by: gitUser(repository) }
  const decision = { accepted, ...who, reason: redact(reason), expires: fromNow(DECISION_LIFE_MS) }
  writeItem(openStore(repository), { ...item, decision })
}
