import { expect, test } from 'vitest'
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
