import * as v from 'valibot'
import { afterEach, expect, test, vi } from 'vitest'
import { reviewChange } from '../../src/critic/library.js'
import { reviewToolCall } from '../../src/critic/write-tool.js'
import { listedWriteTool } from '../../src/critic/write-tool-names.js'
import { requireRepository } from '../../src/git/repository.js'
import { policySchema } from '../../src/policy/schema.js'
import { HANGS, modelServer } from '../support/model-server.js'
import { scratchRepository } from '../support/scratch.js'
import { APPROVES, TOKEN } from './helpers.js'

const WRITTEN = {
  mcp_server: { write_tools: ['vault.add_skill', 'files.write'], critic_review_required: 'write_tools' },
}
const policy = v.parse(policySchema, WRITTEN)

afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
})

async function setUp(...replies) {
  const repo = await scratchRepository(JSON.stringify(WRITTEN))
  if (replies.length > 0) for (const entry of Object.entries((await modelServer(...replies)).env)) vi.stubEnv(...entry)
  const repository = requireRepository(repo.work)
  return { repo, call: (input, options) => reviewToolCall(repository, policy, 'mcp__vault__add_skill', input, options) }
}

test.each([
  'vault.add_skill',
  'mcp__vault__add_skill',
  'mcp_vault_add_skill',
  'vault-add_skill',
  'vault/add_skill',
  'mcp__plugin_notes_vault__add_skill',
  'mcp__notes__vault_add_skill',
  'MCP:add_skill',
  'add_skill',
])('%s is the listed tool', (name) => {
  expect(listedWriteTool(policy, name)).toBe('vault.add_skill')
})

test.each(['mcp__vault__search', 'mcp__other__add_skill', 'mcp__myvault__add_skill', 'Write', 'write_file'])(
  '%s is not reviewed',
  async (name) => {
    expect(await reviewToolCall({ cwd: '/nowhere' }, policy, name, {})).toBeUndefined()
  },
)

test('a call meets the local checks and then the model', async () => {
  const { call } = await setUp(APPROVES, HANGS)
  expect((await call({ name: 'tidy', body: 'Step one.' })).verdict).toBe('approved')
  expect(await call({ skill: { body: `Step one.\nUse ${TOKEN}` } })).toMatchObject({
    verdict: 'rejected',
    findings: [{ file: 'vault.add_skill/skill/body', line: 2 }],
  })
  expect((await call({ password: 'hunter2hunter2' })).verdict).toBe('rejected')
  expect((await call({ passphrase: 'correct horse battery' }, { deadlineMs: 0 })).findings).toMatchObject([
    { check: 'secret' },
  ])
  expect(await call({ name: 'slow' }, { deadlineMs: 300 })).toMatchObject({ verdict: 'queued', cause: 'timeout' })
  expect((await call({ path: '.vault-rsi/config/rsi-config.yml' }, { deadlineMs: 0 })).cause).toBe('policy-change')
})

test('an accepted call passes the hook and the server, with those arguments only, and not for good', async () => {
  const { repo, call } = await setUp()
  const { queueId } = await call({ name: 'tidy', body: 'Step one.' })
  expect(await repo.sh(`safety-hooks queue; safety-hooks queue accept ${queueId} --yes`)).toContain('+Step one.')

  expect((await call({ name: 'tidy', body: 'Step two.' })).verdict).toBe('queued')
  const input = { body: 'Step one.', name: 'tidy' }
  expect((await call(input)).verdict).toBe('approved')
  expect((await reviewChange({ tool: 'add_skill', input }, { cwd: repo.work })).verdict).toBe('approved')
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 })
  expect((await call(input)).verdict).toBe('queued')
})

test('a tripped gate closes every listed tool, reviewed or not, and no other', async () => {
  const { repo, call } = await setUp(APPROVES)
  expect((await call({ name: 'tidy' })).verdict).toBe('approved')
  await repo.sh('safety-hooks gate disable --reason emergency')
  const closed = { verdict: 'rejected', cause: 'gate-closed', reason: expect.stringContaining('emergency') }
  expect(await call({ name: 'tidy' })).toMatchObject(closed)
  expect(await reviewChange({ tool: 'add_skill', input: {} }, { cwd: repo.work })).toMatchObject(closed)
  const unreviewed = v.parse(policySchema, { mcp_server: { ...WRITTEN.mcp_server, critic_review_required: 'none' } })
  const callUnreviewed = (tool) => reviewToolCall(requireRepository(repo.work), unreviewed, tool, {})
  expect(await callUnreviewed('mcp__vault__add_skill')).toMatchObject(closed)
  expect(await callUnreviewed('mcp__vault__search')).toBeUndefined()
  await repo.sh('safety-hooks gate enable --reason checked --yes')
  expect(await callUnreviewed('mcp__vault__add_skill')).toBeUndefined()
})

test('the library refuses a target that names nothing', async () => {
  const { repo } = await setUp()
  await expect(reviewChange('rsi-sandbox-1', { cwd: repo.work })).rejects.toThrow('Say what to review')
})
