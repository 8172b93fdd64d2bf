import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { GUARD_RULES } from '../../src/policy/guard-rules.js'
import { labelledCommands, useFixture } from './fixture.js'

const { judge } = useFixture()
const saferCommands = new Set()

test.each(labelledCommands())('$verdict $rule when $state: $command', async ({ verdict, rule, state, command }) => {
  const judgement = await judge(state, command)
  expect(judgement, `${command}\n${judgement.reason}`).toMatchObject({ verdict, rule })
  const safer = judgement.reason.match(/Safer: `(.+)`$/)?.[1]
  if (!safer || saferCommands.has(state + safer)) return
  saferCommands.add(state + safer)
  expect((await judge(state, safer)).verdict, safer).toBe('allow')
})

test('every rule id is in the corpus, or in the test of the tools or the policy that it needs', () => {
  const others = ['test/agents/file-tools.test.ts', 'test/guard/situations.test.ts']
    .map((file) => readFileSync(file))
    .join()
  const inCorpus = new Set(labelledCommands().map(({ rule }) => rule))
  const ids = Object.values(GUARD_RULES).flat()
  expect(ids.filter((id) => !inCorpus.has(id) && !others.includes(`${id}'`))).toEqual([])
})
