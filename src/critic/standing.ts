import { join } from 'node:path'
import * as v from 'valibot'
import { withLock } from '../fs/lock.js'
import { recordSample } from '../gate/auto-disable.js'
import type { Repository } from '../git/repository.js'
import type { ModelAnswer } from '../model/ask.js'
import type { Policy } from '../policy/schema.js'
import { openStore, readDocument, writablePath, writeDocument } from '../state/store.js'
import { type Opinion, opinionSchema } from './model-review.js'
import type { Subject } from './subject.js'
import { judge } from './verdict.js'

// A model that is asked often enough says yes, so what it said of some content is kept, and stands.

const recordSchema = v.object({
  /** The checksum of what the model was given beside the change. */
  basis: v.string(),
  /** One for each pass. Null where the model has not answered. */
  opinions: v.array(v.nullable(opinionSchema)),
  /** How the change counts toward the reject rate, once it does. */
  counted: v.nullable(v.picklist(['rejected', 'not-rejected'])),
})

type VerdictRecord = v.InferOutput<typeof recordSchema>

interface Question {
  digest: string
  basis: string
  minConfidence: number
}

const fileOf = (digest: string): string => join('verdicts', `${digest}.json`)

function readRecord(repository: Repository, digest: string): VerdictRecord {
  return readDocument(openStore(repository), fileOf(digest), recordSchema) ?? { basis: '', opinions: [], counted: null }
}

function updateRecord(
  repository: Repository,
  digest: string,
  change: (record: VerdictRecord) => VerdictRecord,
): VerdictRecord {
  const store = openStore(repository)
  return withLock(writablePath(store, 'verdicts.lock'), () => {
    const record = change(readRecord(repository, digest))
    writeDocument(store, fileOf(digest), record)
    return record
  })
}

/** An approval lapses with the rules that it was given under. Nothing else does, or editing a rule would buy a retry. */
function stillStanding({ basis, opinions }: VerdictRecord, question: Question): VerdictRecord['opinions'] {
  const answers = opinions.flatMap((answer) => (answer ? [{ ok: true as const, answer }] : []))
  return basis !== question.basis && judge([], answers, question.minConfidence).verdict === 'approved' ? [] : opinions
}

/** Undefined where no answer on this content was ever kept. */
export function standingOpinions(repository: Repository, question: Question): VerdictRecord['opinions'] | undefined {
  const record = readRecord(repository, question.digest)
  return record.opinions.some(Boolean) ? stillStanding(record, question) : undefined
}

/** Gives the answers that stand. Of reviews that ran side by side, the first to be answered decides for all. */
export function keepAnswers(
  repository: Repository,
  question: Question,
  answers: ModelAnswer<Opinion>[],
): ModelAnswer<Opinion>[] {
  if (!answers.some(({ ok }) => ok)) return answers
  const { opinions } = updateRecord(repository, question.digest, (record) => {
    const earlier = stillStanding(record, question)
    const merged = answers.map((asked, pass) => earlier[pass] ?? (asked.ok ? asked.answer : null))
    return { ...record, basis: question.basis, opinions: [...merged, ...earlier.slice(merged.length)] }
  })
  return opinions.flatMap((answer, pass) => (answer ? { ok: true, answer } : (answers[pass] ?? [])))
}

/** One change is one sample of the reject rate, however often it is reviewed. */
export function countOnce(repository: Repository, policy: Policy, { digest }: Subject, rejected: boolean): void {
  const isNew = ({ counted }: VerdictRecord): boolean => counted === null || (rejected && counted !== 'rejected')
  if (!isNew(readRecord(repository, digest))) return
  updateRecord(repository, digest, (record) => {
    if (!isNew(record)) return record
    recordSample(repository, policy, { kind: 'review', rejected, wasCounted: record.counted !== null })
    return { ...record, counted: rejected ? 'rejected' : 'not-rejected' }
  })
}
