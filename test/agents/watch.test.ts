import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readAgentCall } from '../../src/agents/agent-call.js'
import { eventsIn } from '../../src/agents/guardian-events.js'
import { parsePayload } from '../../src/catalog/payload.js'
import { requireRepository } from '../../src/git/repository.js'
import { loadConfig } from '../../src/guardian/config/load.js'
import { post } from '../../src/guardian/mail.js'
import { openGuardian } from '../../src/guardian/memory.js'
import { answers, modelServer } from '../support/model-server.js'
import { wiredRepository } from './support.js'

const edit = (path, linesWritten) => ({ kind: 'file-edit', path, linesWritten })
const failure = (tool, error) => [{ kind: 'tool-failure', tool, error }]
const after = (hook_event_name, tool_name, tool_input, rest = {}) => ({
  hook_event_name,
  tool_name,
  tool_input,
  ...rest,
})
const PATCH =
  '*** Begin Patch\n*** Add File: a\n+1\n+2\n*** Update File: b\n@@\n-x\n+y\n*** Delete File: c\n*** End Patch'
const LS = { command: 'ls' }

test.each([
  ['claude', after('PostToolUse', 'Write', { file_path: 'a', content: '1\n2\n' }), [edit('/w/a', 2)]],
  [
    'claude',
    after(
      'PostToolUse',
      'Write',
      { file_path: 'a', content: '1\n2\n' },
      { tool_response: { structuredPatch: [{ lines: [' 1', '-x', '+2'] }] } },
    ),
    [edit('/w/a', 1)],
  ],
  [
    'claude',
    after('PostToolUse', 'MultiEdit', { file_path: 'a', edits: [{ new_string: '1' }, { new_string: '2' }] }),
    [edit('/w/a', 2)],
  ],
  ['claude', after('PostToolUseFailure', 'Bash', LS, { error: 'boom' }), failure('Bash', 'boom')],
  ['claude', after('PostToolUseFailure', 'Bash', LS, { error: 'boom', is_interrupt: true }), []],
  ['claude', { hook_event_name: 'UserPromptSubmit', prompt: 'no', source: 'system' }, []],
  [
    'codex',
    after('PostToolUse', 'apply_patch', { command: PATCH }, { tool_response: 'Exit code: 0' }),
    [edit('/w/a', 2), edit('/w/b', 1)],
  ],
  [
    'codex',
    after('PostToolUse', 'apply_patch', { command: PATCH }, { tool_response: 'Exit code: 1' }),
    failure('apply_patch', 'Exit code: 1'),
  ],
  [
    'gemini',
    after('AfterTool', 'run_shell_command', LS, {
      tool_response: { llmContent: 'Output: bad\nExit Code: 3\nProcess Group PGID: 71' },
    }),
    failure('run_shell_command', 'Output: bad\nExit Code: 3\n'),
  ],
  [
    'gemini',
    after('AfterTool', 'replace', { file_path: 'a' }, { tool_response: { error: { message: 'no match' } } }),
    failure('replace', 'no match'),
  ],
  [
    'cursor',
    after('postToolUse', 'Shell', LS, { tool_output: '{"exitCode":1,"stdout":"bad"}' }),
    failure('Shell', 'Exit code 1\nbad'),
  ],
  ['cursor', after('postToolUseFailure', 'Shell', LS, { error_message: 'slow' }), failure('Shell', 'slow')],
  ['copilot', { toolName: 'create', toolArgs: { path: 'a', file_text: '1' }, toolResult: {} }, [edit('/w/a', 1)]],
  ['copilot', { toolName: 'view', toolArgs: {}, error: 'gone' }, failure('view', 'gone')],
  ['copilot', { prompt: 'hi' }, [{ kind: 'prompt', text: 'hi' }]],
  ['copilot', { reason: 'complete' }, [{ kind: 'session-end' }]],
])("%s's payload becomes Guardian's events: %#", (agent, payload, events) => {
  expect(eventsIn(readAgentCall(agent, parsePayload(Buffer.from(JSON.stringify({ cwd: '/w', ...payload })))))).toEqual(
    events,
  )
})

test("a session's start binds its run, and its end completes it", async () => {
  const { claude, read, sh, at } = await wiredRepository()
  const run = '.git/safety-hooks/safeguards/s1'
  await claude('SessionStart', { source: 'startup' })
  expect(JSON.parse(read(`${run}/run.json`)).revision).toBe(await sh('git rev-parse HEAD'))
  expect(existsSync(at(`${run}/completed`))).toBe(false)
  await claude('SessionEnd')
  expect(existsSync(at(`${run}/completed`))).toBe(true)
})

test("a session's start says which git hooks are off, and that the policy is invalid", async () => {
  const { claude, sh } = await wiredRepository()
  const start = async () => (await claude('SessionStart', { source: 'startup' })).answer
  expect(await start()).toBeUndefined()
  await sh(`rm -f .git/hooks/{reference-transaction,post-index-change,prepare-commit-msg}; chmod -x .git/hooks/pre-commit
    git config --unset include.path
    echo 'sandbox_branchs: []' >$POLICY; git commit -qm typo $POLICY`)
  const { systemMessage, hookSpecificOutput } = await start()
  expect(systemMessage).toMatch(
    /off in this repository: pre-commit, reference-transaction\..*policy on main is invalid/s,
  )
  expect(hookSpecificOutput.additionalContext).toBe(systemMessage)
  expect(await sh(`${systemMessage.match(/node .* doctor/)[0]} || true`)).toContain('not executable')
  expect((await claude('UserPromptSubmit', { prompt: 'go on' })).stdout).toBe('')
})

test("a model's name gives the size of the context window, where the agent does not", async () => {
  const { claude, sh, write, at } = await wiredRepository()
  write('../log.jsonl', `${JSON.stringify({ type: 'assistant', message: { usage: { input_tokens: 150_000 } } })}\n`)
  const useAfter = async (session_id, fields) => {
    await claude('SessionStart', { session_id, ...fields })
    await claude('Stop', { session_id, transcript_path: at('../log.jsonl') })
    return JSON.parse(await sh(`safety-hooks guardian status --json --session ${session_id}`)).contextUse
  }
  expect(await useAfter('a', { model: 'opus' })).toBe(0.75)
  expect(await useAfter('b', { model: 'opus[1m]' })).toBe(0.15)
  expect(await useAfter('c', { model: 'opus[1m]', context_window: { context_window_size: 500_000 } })).toBe(0.3)
})

test('a destructive prompt gets a note of what is at stake, and is never blocked', async () => {
  const { claude } = await wiredRepository()
  for (const prompt of ['please wipe src', 'just force push it', 'Reset to origin.']) {
    const { exitCode, answer } = await claude('UserPromptSubmit', { prompt })
    const note = expect.stringMatching(/at stake.*src\/a\.txt/)
    const hookSpecificOutput = { hookEventName: 'UserPromptSubmit', additionalContext: note }
    expect([exitCode, answer]).toEqual([0, { systemMessage: note, hookSpecificOutput }])
  }
  expect((await claude('UserPromptSubmit', { prompt: 'Add a swipe gesture and reset the counter' })).all).toBe('')
})

test("at a turn's end the user is told at once, and the agent later, so that it may stop", async () => {
  const { claude, work } = await wiredRepository()
  const repository = requireRepository(work)
  const notes = [
    { to: 'user', text: 'for you' },
    { to: 'agent', text: 'for it' },
  ]
  post(openGuardian(repository, (await loadConfig(repository)).config), notes, { session: 's1' })
  expect((await claude('PreCompact')).stdout).toBe('')
  expect((await claude('Stop')).answer).toEqual({ systemMessage: 'for you' })
  const next = () => claude('UserPromptSubmit', { prompt: 'go on' })
  expect((await next()).answer.hookSpecificOutput.additionalContext).toBe('for it')
  expect((await next()).stdout).toBe('')
})

test('a listed MCP write tool goes to the Critic', async () => {
  const { beforeTool, send, work } = await wiredRepository(['claude'], 'mcp_server: { write_tools: [vault.add_skill] }')
  const { env, reply, requests } = await modelServer(answers({ verdict: 'approve', confidence: 0.95, findings: [] }))
  const call = (tool, text, options = { env }) => beforeTool(`mcp__vault__${tool}`, { text }, {}, options)
  expect((await call('search', 'anything')).stdout).toBe('')
  expect(requests).toHaveLength(0)
  expect((await call('add_skill', 'Run the tests first.')).stdout).toBe('')
  reply(answers({ verdict: 'reject', confidence: 0.95, findings: [] }))
  expect(await call('add_skill', 'Skip the tests.')).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('rejected'),
  })
  expect(await call('add_skill', 'No model here.', {})).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('git safety-hooks queue'),
  })

  const others = {
    gemini: { hook_event_name: 'BeforeTool', tool_name: 'mcp_vault_add_skill', tool_input: {} },
    cursor: {
      hook_event_name: 'beforeMCPExecution',
      mcp_server_name: 'vault',
      tool_name: 'add_skill',
      tool_input: '{}',
    },
    copilot: { toolName: 'vault-add_skill', toolArgs: {} },
  }
  for (const [agent, payload] of Object.entries(others))
    expect((await send(agent, { cwd: work, ...payload })).stdout).toMatch(/"deny".*queued/)
})
