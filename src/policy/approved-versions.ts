import * as v from 'valibot'
import { objectIdOf } from '../git/changes.js'
import type { Repository } from '../git/repository.js'
import { openStore, readRecords } from '../state/store.js'
import { POLICY_PATH } from './schema.js'

export const APPROVALS_FILE = 'approvals.jsonl'
const content = v.nullable(v.pipe(v.string(), v.regex(/^[0-7]{6}:[\da-f]{40,64}$/)))
export const changesSchema = v.array(v.object({ path: v.string(), from: content, to: content }))

/** Whether this clone's approvals lead from one policy blob to another. The rules rest on that, so it is asked here. */
export function approvalsLead(repository: Repository, from: string, to: string): boolean {
  const approvals = readRecords(openStore(repository), APPROVALS_FILE, v.object({ changes: changesSchema }))
  const steps = approvals.flatMap(({ changes }) => changes.filter(({ path }) => path === POLICY_PATH))
  const reached = new Set([from])
  for (const blob of reached) {
    for (const step of steps)
      if (step.from && step.to && objectIdOf(step.from) === blob) reached.add(objectIdOf(step.to))
  }
  return reached.has(to)
}
