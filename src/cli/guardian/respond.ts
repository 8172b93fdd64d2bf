import type { Command } from 'commander'
import { EXIT, UserError } from '../../errors.js'
import { type Answer, parseAnswer } from '../../guardian/respond/answer.js'
import { describeDiscussion, describeOpen, describeSettlement } from '../../guardian/respond/describe.js'
import { findOffer, type Offer, type OfferChoice } from '../../guardian/respond/offer.js'
import { requireOpen, settle } from '../../guardian/respond/settle.js'
import { openSuggestions, type ReviewedSuggestion } from '../../guardian/review/reviews.js'
import { printable } from '../../text/printable.js'
import { printErr } from '../../text/streams.js'
import { table } from '../../text/table.js'
import { ask } from '../ask.js'
import { printJson } from '../output.js'
import { showConfig } from './config.js'
import { type GuardianHere, guardianHere, type JsonOption, printLines } from './open.js'

type Options = OfferChoice & JsonOption

const ANSWERS = table([
  ['a', 'accept all with a confidence above 0.7'],
  ['1,3,5', 'accept those'],
  ['r REASON', 'reject all'],
  ['i REASON', 'reject all, and record them as anti-patterns'],
  ['d N [QUESTION]', 'discuss one'],
  ['q', 'dismiss all, and learn nothing from it'],
  ['config', 'show the configuration'],
])

export function registerRespond(guardian: Command): void {
  guardian
    .command('respond [answer...]')
    .description('answer the latest suggestions; with no answer given, ask for one')
    .option('--to <id>', "a review's id or a trigger's name, not the latest")
    .option('--session <id>', 'this session, not the latest')
    .option('--all', 'include the suggestions that the Oracle withholds')
    .option('--json', 'print JSON')
    .addHelpText('after', `\nAnswers:\n${ANSWERS.join('\n')}`)
    .action(respond)
}

async function respond(words: string[], options: Options): Promise<void> {
  const answer = words.length > 0 ? parseAnswer(words.join(' ')) : undefined
  const guardian = await guardianHere()
  if (answer?.kind === 'config') return showConfig(guardian, options)
  const offer = findOffer(guardian, options)
  const open = offer ? openSuggestions(offer.review, options.all) : []
  if (offer && open.length > 0 && answer) return apply(guardian, offer, answer, options)
  if (answer && answer.kind !== 'dismiss') {
    throw new UserError(`No suggestion is waiting for an answer. Ask for a review with: ${guardian.command} review`)
  }
  if (options.json) return printJson({ id: offer?.review.id ?? null, open })
  if (!offer || open.length === 0) return printLines(['No suggestion is waiting for an answer.'])
  printLines([...describeOpen(offer, open), '', ...ANSWERS])
  await converse(guardian, { ...options, to: offer.review.id, session: offer.firing && offer.review.session })
}

/** Asks until nothing is open. An empty answer leaves the rest for later. */
async function converse(guardian: GuardianHere, options: Options): Promise<void> {
  for (;;) {
    const offer = findOffer(guardian, options)
    if (!offer || openSuggestions(offer.review, options.all).length === 0) return
    const typed = await ask('Your answer (Enter leaves the rest open):')
    if (typed === undefined) {
      printErr('safety-hooks: nothing was recorded. With no terminal to ask on, give the answer as an argument.')
      process.exitCode = EXIT.needsPerson
    }
    if (!typed) return
    try {
      await apply(guardian, offer, parseAnswer(typed), options)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      printErr(printable(error.message))
    }
  }
}

async function apply(guardian: GuardianHere, offer: Offer, answer: Answer, options: Options): Promise<void> {
  const open = openSuggestions(offer.review, options.all)
  if (answer.kind === 'config') return showConfig(guardian, options)
  if (answer.kind === 'discuss') {
    return showDiscussion(guardian, offer, requireOpen(open, answer.number), answer.question, options)
  }
  const settlement = settle(guardian, offer, open, answer)
  if (options.json) printJson({ id: offer.review.id, ...settlement })
  else printLines(describeSettlement(offer, answer, settlement))
}

async function showDiscussion(
  guardian: GuardianHere,
  { review }: Offer,
  suggestion: ReviewedSuggestion,
  question: string,
  { json }: JsonOption,
): Promise<void> {
  const { discuss } = await import('../../guardian/review/discuss.js')
  const reply = await discuss(guardian, suggestion, review.files, question)
  const explanation = reply.ok ? reply.answer.explanation : null
  const modelFailure = reply.ok ? null : { cause: reply.cause, detail: reply.detail }
  if (json) return printJson({ id: review.id, suggestion, explanation, modelFailure })
  printLines(describeDiscussion(suggestion, reply))
}
