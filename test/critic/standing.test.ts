import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { reviewChange } from '../../src/critic/library.js'
import { failsWith, modelServer } from '../support/model-server.js'
import { scratchRepository } from '../support/scratch.js'
import { APPROVES, OBJECTION, ON, onSandbox, report, says, TOKEN } from './helpers.js'

const REJECTS = says('reject', 0.95, [OBJECTION])

afterEach(() => vi.unstubAllEnvs())

async function proposed(...replies) {
  const repo = await scratchRepository('features: { self: { kind: code-self-modification } }\n')
  const model = await modelServer(...replies)
  for (const entry of Object.entries(model.env)) vi.stubEnv(...entry)
  await repo.sh(onSandbox('1', 'save AGENTS.md'))
  const review = (name = '1', feature = 'rsi') =>
    reviewChange({ branch: `rsi-sandbox-${name}` }, { cwd: repo.work, feature })
  const samples = () => JSON.parse(repo.read('.git/safety-hooks/gate.json')).reviews
  return { repo, model, review, samples }
}

test.each([
  ['a rejection', REJECTS, 'model-rejected'],
  ['a doubtful rejection', says('reject', 0.3), 'low-confidence'],
  ['a doubtful approval', says('approve', 0.5), 'low-confidence'],
  ['no opinion', says('unsure', 0.9), 'unsure'],
])('%s stands under another name, message or standard, and ends with an edit', async (_, first, cause) => {
  const { repo, model, review } = await proposed(first, APPROVES)
  expect((await review()).cause).toBe(cause)
  await repo.sh(`save docs/adr/1.md; ${onSandbox('2', 'put AGENTS.md; git commit -qm "Really fine"')}`)
  expect([(await review('2')).cause, (await review()).cause]).toEqual([cause, cause])
  expect(model.requests).toHaveLength(1)
  await repo.sh(onSandbox('3', 'save AGENTS.md better'))
  expect((await review('3')).verdict).toBe('approved')
})

test('a retry loop merges nothing, until a person overrules the model', async () => {
  const { repo, model } = await proposed(REJECTS, APPROVES)
  const promote = () => report(repo, ['promote', 'rsi-sandbox-1'], { ...ON, ...model.env })
  await promote()
  const { exitCode, reason } = await promote()
  expect(exitCode).toBe(1)
  await repo.sh(`safety-hooks ${reason.match(/queue accept \w+/)} --yes`)
  expect(await promote()).toMatchObject({ exitCode: 0, cause: 'person-accepted' })
  expect(model.requests).toHaveLength(1)
})

test('an approval stands until the decision records change', async () => {
  const { repo, review } = await proposed(APPROVES, REJECTS)
  expect([(await review()).verdict, (await review()).verdict]).toEqual(['approved', 'approved'])
  await repo.sh('save docs/adr/1.md')
  expect((await review()).verdict).toBe('rejected')
})

test('only the passes that gave no answer are asked again', async () => {
  const { model, review } = await proposed(says('unsure', 0.9), failsWith(401), APPROVES)
  expect((await review('1', 'self')).cause).toBe('unavailable')
  expect((await review('1', 'self')).cause).toBe('passes-disagree')
  expect((await review('1', 'rsi')).cause).toBe('passes-disagree')
  expect(model.requests).toHaveLength(4)
})

test('reviews that run side by side get one verdict', async () => {
  const { review, samples } = await proposed(REJECTS, APPROVES, REJECTS, APPROVES)
  const reviews = await Promise.all([review(), review(), review(), review()])
  expect(new Set(reviews.map(({ verdict }) => verdict)).size).toBe(1)
  expect(samples()).toHaveLength(1)
})

test('a change counts once toward the reject rate, by its last verdict', async () => {
  const { repo, review, samples } = await proposed(failsWith(401), REJECTS)
  await review()
  expect(samples()).toEqual([false])
  await repo.sh(onSandbox('2', `save leak ${TOKEN}`))
  for (const name of ['1', '2', '1', '2']) await review(name)
  expect(samples()).toEqual([true, true])
})

test('an answer that only the queue holds, as after an upgrade, stands too', async () => {
  const { repo, review } = await proposed(says('approve', 0.5), APPROVES)
  await review()
  rmSync(join(repo.work, '.git/safety-hooks/verdicts'), { recursive: true })
  expect(await review()).toMatchObject({ verdict: 'queued', confidence: 0.5 })
})
