import { Argument, type Command } from 'commander'
import { ANSWERS_IN_BRIEF, describeReport } from '../../guardian/review/describe.js'
import { openSuggestions } from '../../guardian/review/reviews.js'
import type { AskedReview } from '../../guardian/review/run.js'
import type { ReviewReason } from '../../guardian/review/schedule.js'
import { agentSessionId, orWarn } from '../../safeguards/run.js'
import { printJson } from '../output.js'
import { type GuardianHere, guardianHere, type JsonOption, printLines } from './open.js'

interface ReviewOptions extends JsonOption {
  focus?: string
  all?: boolean
}

export function registerReview(guardian: Command): void {
  const reviewing = (name: string, description: string): Command =>
    guardian
      .command(name)
      .description(description)
      .option('--focus <text>', 'what to attend to, such as "security"')
      .option('--all', 'also list the suggestions that the Oracle withholds')
      .option('--json', 'print JSON')
  reviewing('review', 'review recent changes').action(async (options: ReviewOptions) => {
    const [here, { reviewRecent }] = await Promise.all([guardianHere(), import('../../guardian/review/run.js')])
    showReview(here, await reviewRecent(here, { focus: options.focus }), options)
  })
  reviewing('check <file>', 'review one whole file').action(async (file: string, options: ReviewOptions) => {
    const [here, { reviewFile }] = await Promise.all([guardianHere(), import('../../guardian/review/run.js')])
    showReview(here, await reviewFile(here, process.cwd(), file, { focus: options.focus }), options)
  })
  guardian
    .command('plan <text...>')
    .description('break a task into subtasks with size estimates')
    .option('--json', 'print JSON')
    .action((words: string[], options: JsonOption) => showPlan(words.join(' '), options))
  guardian
    .command('background-review', { hidden: true })
    .addArgument(new Argument('<reason>').choices(['asked', 'unasked']))
    .argument('<session>')
    .action(async (reason: ReviewReason, session: string) => {
      const { reviewInBackground } = await import('../../guardian/review/background.js')
      await reviewInBackground(await guardianHere(), session, reason)
    })
  guardian
    .command('background-job', { hidden: true })
    .argument('<session>')
    .action(async (session: string) =>
      (await import('../../guardian/conversation/job.js')).runJob(await guardianHere(), session),
    )
}

function showReview(guardian: GuardianHere, { report, save }: AskedReview, { json, all }: ReviewOptions): void {
  const { review, leftOut, modelFailure } = report
  const suggestions = openSuggestions(review, all)
  const canAnswer = saved('review', save) && suggestions.length > 0
  if (json) {
    const withheld = review.suggestions.length - suggestions.length
    const failure = modelFailure ? { cause: modelFailure.cause, detail: modelFailure.detail } : null
    printJson({ id: review.id, files: review.files, suggestions, withheld, leftOut, modelFailure: failure })
    return
  }
  const respond = `${guardian.command} respond${all ? ' --all' : ''}`
  const howToAnswer = canAnswer ? [`Answer with: ${respond}`, `  followed by ${ANSWERS_IN_BRIEF}`] : []
  printLines([...describeReport(report, { all }), ...howToAnswer])
}

/** A read-only or full disk changes no report. */
function saved(what: string, save: () => unknown): boolean {
  const done = orWarn(`this ${what} could not be saved, so it cannot be answered`, () => {
    save()
    return true
  })
  return done ?? false
}

async function showPlan(task: string, { json }: JsonOption): Promise<void> {
  const { describePlan, offerPlan, planTask } = await import('../../guardian/review/plan.js')
  const guardian = await guardianHere()
  const subtasks = await planTask(guardian, task)
  const canAnswer = saved('plan', () => offerPlan(guardian, task, subtasks, agentSessionId()))
  if (json) return printJson({ subtasks })
  const howToAccept = `To hand it to the agent, reply a in the conversation, or run: ${guardian.command} respond a`
  printLines([...describePlan(subtasks), ...(canAnswer ? [howToAccept] : [])])
}
