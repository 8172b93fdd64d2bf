import * as v from 'valibot'
import { UserError } from '../../errors.js'
import { plural } from '../../text/words.js'
import { excerpt } from '../excerpt.js'
import type { Guardian } from '../memory.js'
import { whyThereIsNo } from '../missing-model.js'
import { describeLayout } from './layout.js'
import { consult } from './request.js'
import { asSuggestion, newReview, type ReviewedSuggestion, reviews, type StoredReview } from './reviews.js'

const TASK_LIMIT = 20_000
const SUBTASK_LIMIT = 30
const STORED_TASK_LIMIT = 2_000

const INSTRUCTIONS = `You plan programming work. The task is given as the focus.
Break it into 2 to 10 subtasks in the order to do them, each small enough to finish and test alone. Keep to the repository's language, layout and patterns.
For each, estimate the lines of code that it will add or change. You cannot see the code, so name no file that the task or the layout does not.`

const answerSchema = v.object({
  subtasks: v.pipe(
    v.array(
      v.object({
        title: v.string(),
        detail: v.optional(v.pipe(v.string(), v.description('One sentence on how to tell that it is done')), ''),
        lines: v.pipe(v.number(), v.minValue(0), v.description('Estimated lines of code')),
      }),
    ),
    v.minLength(1),
  ),
})

export interface Subtask {
  title: string
  detail: string
  lines: number
  size: 'small' | 'medium' | 'large'
}

export async function planTask(guardian: Guardian, task: string): Promise<Subtask[]> {
  if (!task.trim()) throw new UserError("Say what to plan, such as: plan 'add rate limits to the API'")
  if (task.length > TASK_LIMIT)
    throw new UserError(`The task has ${task.length} characters, and the limit is ${TASK_LIMIT}.`)
  const background = { 'The repository': describeLayout(guardian.repository) }
  const reply = await consult(guardian, INSTRUCTIONS, { code: [], focus: task, background }, answerSchema)
  if (!reply.ok) throw new UserError(whyThereIsNo('plan', reply))
  return reply.answer.subtasks.slice(0, SUBTASK_LIMIT).map(
    ({ title, detail, lines }): Subtask => ({
      title: excerpt(title, 200),
      detail: excerpt(detail, 500),
      lines: Math.round(lines),
      size: lines <= 50 ? 'small' : lines <= 200 ? 'medium' : 'large',
    }),
  )
}

const headingOf = ({ title, size, lines }: Subtask): string => `${title} (${size}, about ${plural(lines, 'line')})`

/** Keeps a plan for the user's answer. */
export function offerPlan(
  guardian: Guardian,
  task: string,
  subtasks: readonly Subtask[],
  session?: string,
): StoredReview {
  const suggestions = subtasks.map((subtask, index): ReviewedSuggestion => {
    const text = [headingOf(subtask), subtask.detail].filter(Boolean).join(': ')
    return asSuggestion({ number: index + 1, text, category: 'plan', source: 'model', outcome: 'open' })
  })
  const plan = newReview(guardian, { session, files: [], task: excerpt(task, STORED_TASK_LIMIT), suggestions })
  reviews.update(guardian, (all) => [...all, plan])
  return plan
}

export function describePlan(subtasks: readonly Subtask[]): string[] {
  const total = subtasks.reduce((sum, { lines }) => sum + lines, 0)
  return [
    `Guardian's plan: ${plural(subtasks.length, 'subtask')}, about ${plural(total, 'line')}.`,
    ...subtasks.flatMap((subtask, index) => [
      `  ${index + 1}. ${headingOf(subtask)}`,
      ...(subtask.detail ? [`     ${subtask.detail}`] : []),
    ]),
  ]
}
