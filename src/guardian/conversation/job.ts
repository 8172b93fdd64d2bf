import * as v from 'valibot'
import { messageOf, UserError } from '../../errors.js'
import { parseJson } from '../../state/store.js'
import { readStdin } from '../../text/streams.js'
import { reportFailure } from '../failure.js'
import type { Guardian } from '../memory.js'
import { describeDiscussion } from '../respond/describe.js'
import { findOffer } from '../respond/offer.js'
import { requireOpen } from '../respond/settle.js'
import { mailResult } from '../review/background.js'
import { describeReportInChat } from '../review/describe.js'
import { discuss } from '../review/discuss.js'
import { describePlan, offerPlan, planTask } from '../review/plan.js'
import { openSuggestions, type StoredReview } from '../review/reviews.js'
import { type AskedReview, reviewFile, reviewPasted, reviewRecent } from '../review/run.js'
import { updateSession } from '../session/state.js'

// A model can take longer than an agent lets a hook run, so what needs one is done by a process of its own.

const JOB_SIZE_LIMIT = 2 * 1024 * 1024

const focus = v.optional(v.string())
const jobSchema = v.variant('kind', [
  v.object({ kind: v.literal('review'), focus }),
  v.object({ kind: v.literal('check'), file: v.string(), focus }),
  v.object({ kind: v.literal('check-pasted'), code: v.string(), focus }),
  v.object({ kind: v.literal('plan'), task: v.string() }),
  v.object({ kind: v.literal('discuss'), review: v.string(), number: v.number(), question: v.string() }),
])

export type GuardianJob = v.InferOutput<typeof jobSchema>

interface Result {
  lines: string[]
  /** What the user can now answer. */
  review?: StoredReview
}

/** Does the job that comes on stdin, and leaves its result, or why there is none, for the session's hook. */
export async function runJob(guardian: Guardian, sessionId: string): Promise<void> {
  try {
    const job = parseJson(String(readStdin(JOB_SIZE_LIMIT) ?? ''), jobSchema)
    if (!job) throw new UserError('That is too much text to take in a prompt. Put it in a file, and name the file.')
    const { lines, review } = await resultOf(guardian, sessionId, job)
    mailResult(guardian, sessionId, lines, review)
  } catch (error) {
    if (!(error instanceof UserError)) reportFailure(guardian.repository, error, sessionId)
    mailResult(guardian, sessionId, [`Guardian: ${messageOf(error)}`])
  } finally {
    updateSession(guardian, sessionId, (session) =>
      Object.assign(session, { awaited: Math.max(0, session.awaited - 1) }),
    )
  }
}

function reported({ report, save }: AskedReview): Result {
  save()
  return { lines: describeReportInChat(report), review: report.review }
}

async function resultOf(guardian: Guardian, session: string, job: GuardianJob): Promise<Result> {
  switch (job.kind) {
    case 'review':
      return reported(await reviewRecent(guardian, { focus: job.focus, session }))
    case 'check':
      return reported(await reviewFile(guardian, guardian.repository.cwd, job.file, { focus: job.focus, session }))
    case 'check-pasted':
      return reported(await reviewPasted(guardian, job.code, { focus: job.focus, session }))
    case 'plan': {
      const plan = await planTask(guardian, job.task)
      return { lines: describePlan(plan), review: offerPlan(guardian, job.task, plan, session) }
    }
    case 'discuss': {
      const review = findOffer(guardian, { to: job.review })?.review
      const suggestion = requireOpen(review ? openSuggestions(review) : [], job.number)
      return {
        lines: describeDiscussion(suggestion, await discuss(guardian, suggestion, review?.files ?? [], job.question)),
      }
    }
  }
}
