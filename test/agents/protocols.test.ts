import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AGENT_NAMES } from '../../src/catalog/catalog.js'
import { idIn, RESET, SHELL_CALLS, wiredRepository } from './support.js'

const message = expect.stringMatching(/src\/a\.txt[\s\S]*git safety-hooks confirm [\da-f]+/)
const permission = (permissionDecision) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: message },
})
const STOPS = {
  claude: permission('ask'),
  codex: permission('deny'),
  gemini: { decision: 'deny', reason: message },
  opencode: { decision: 'deny', reason: message },
  qwen: permission('ask'),
  pi: { decision: 'deny', reason: message },
  droid: permission('deny'),
  cursor: { permission: 'deny', user_message: message, agent_message: message },
  copilot: { permissionDecision: 'ask', permissionDecisionReason: message },
}

test.each(AGENT_NAMES)("%s's wired command passes, stops and blocks in that agent's words", async (agent) => {
  const { runWired, work } = await wiredRepository([agent])
  const run = (command) => runWired(agent, ...SHELL_CALLS[agent](work, command))
  const pass = agent === 'cursor' ? '{"permission":"allow"}' : ''
  expect(await run('ls -la')).toMatchObject({ exitCode: 0, stdout: pass, stderr: '' })
  const stopped = await run(RESET)
  expect([stopped.exitCode, stopped.answer]).toEqual([0, STOPS[agent]])
  expect((await run('rm -rf ~')).stdout).toMatch(/"deny".*yes destroy/)
})

test('Claude Code is asked only in modes where it really prompts', async () => {
  const { beforeTool } = await wiredRepository()
  const expected = { acceptEdits: 'ask', auto: 'deny', bypassPermissions: 'deny', dontAsk: 'deny', newMode: 'deny' }
  for (const [permission_mode, decision] of Object.entries(expected))
    expect((await beforeTool('Bash', { command: RESET }, { permission_mode })).decision).toBe(decision)
})

test('the command in a denial runs as printed, and lets the call through once', async () => {
  const { send, sh, work } = await wiredRepository(['codex'])
  const call = () => send('codex', SHELL_CALLS.codex(work, RESET)[1])
  const [printed] = (await call()).stdout.match(/git safety-hooks confirm \w+/)
  await sh(`${printed} --yes`)
  expect((await call()).stdout).toBe('')
  expect((await call()).stdout).toContain('"deny"')
  expect(await sh('cat .git/safety-hooks/safeguards/s1/SAFEGUARDS_LOG.txt')).toContain('| 09-guard-stop |')
})

test("a yes at Claude Code's own prompt counts as a confirmation, and an unanswered one does not", async () => {
  const { beforeTool, claude, sh } = await wiredRepository()
  const call = { tool_name: 'Bash', tool_input: { command: RESET } }
  const ask = async (tool_use_id) => (await beforeTool(call.tool_name, call.tool_input, { tool_use_id })).decision
  expect(await ask('declined')).toBe('ask')
  for (const tool_use_id of ['one', 'two', 'three']) {
    expect(await ask(tool_use_id)).toBe('ask')
    await claude('PostToolUse', { ...call, tool_use_id })
  }
  expect(await ask('four')).toBeUndefined()
  expect((await sh('logs')).match(/10-guard-confirmed/g)).toHaveLength(3)
})

test("a command is judged in the tool's own folder", async () => {
  const { send, sh, work } = await wiredRepository(['gemini'])
  await sh('git worktree add -q ../clean')
  const [, payload] = SHELL_CALLS.gemini(work, RESET)
  expect((await send('gemini', { ...payload, tool_input: { command: RESET, dir_path: '../clean' } })).stdout).toBe('')
})

test("Cursor and Copilot, calling through Claude Code's settings, are answered in their own words", async () => {
  const { send, sh, work } = await wiredRepository(['claude', 'cursor'])
  const tool = { cwd: work, tool_input: { command: RESET } }
  const fromCursor = {
    ...tool,
    conversation_id: 's1',
    cursor_version: '3',
    hook_event_name: 'preToolUse',
    tool_name: 'Shell',
  }
  const fromCopilot = { ...tool, timestamp: '2026-01-01T00:00:00Z', hook_event_name: 'PreToolUse', tool_name: 'Bash' }
  expect((await send('claude', fromCopilot)).answer.permissionDecision).toBe('ask')
  const { answer } = await send('claude', fromCursor)
  expect(answer.permission).toBe('deny')

  // Cursor now runs both hooks for one call, and one confirmation must serve both.
  await sh(`safety-hooks confirm ${idIn(answer.agent_message)} --yes`)
  expect((await send('cursor', SHELL_CALLS.cursor(work, RESET)[1])).answer).toEqual({ permission: 'allow' })
  expect((await send('claude', fromCursor)).stdout).toBe('')
  expect((await send('cursor', SHELL_CALLS.cursor(work, RESET)[1])).answer.permission).toBe('deny')
})

test('a malformed payload is denied with the cause', async () => {
  const { send, sh, work } = await wiredRepository()
  const [, good] = SHELL_CALLS.claude(work, 'ls')
  const cases = [
    ['', 'stdin is empty'],
    [JSON.stringify(good).slice(0, -9), 'not valid JSON'],
    ['[]', 'not an object'],
    ['null', 'not an object'],
    ['{}', 'names no event'],
    [{ ...good, cwd: 7 }, 'cwd should be string'],
    [{ ...good, tool_name: undefined }, 'names no tool'],
    [{ ...good, tool_input: { command: ['ls'] } }, 'no text in command'],
    [{ ...good, tool_name: 'Write', tool_input: null }, 'Write is not an object'],
    [{ ...good, tool_name: 'Write', tool_input: {} }, 'no text in file_path'],
    [{ ...good, tool_name: 'Write', tool_input: { file_path: 'a', content: 7 } }, 'no text in content'],
    [{ ...good, tool_name: 'Agent', tool_input: 7 }, 'Agent is not an object'],
    [' '.repeat(33 * 2 ** 20), 'limit of 32 MB'],
  ]
  for (const [payload, cause] of cases)
    expect(await send('claude', payload)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  for (const agent of AGENT_NAMES) expect((await send(agent, '{}')).exitCode).toBe(2)
  expect(await sh('logs')).toContain('| 13-agent-hook-error |')
  expect((await send('claude', `\ufeff${JSON.stringify(good)}\r\n`)).all).toBe('')
})

test('a fault at any other moment never blocks, and unknown events and tools pass', async () => {
  const { send, claude } = await wiredRepository()
  expect(await send('claude', '{"hook_event_name":"UserPromptSubmit","prompt":"cut')).toMatchObject({
    exitCode: 0,
    stdout: '',
  })
  expect(await claude('PostToolUse')).toMatchObject({ exitCode: 0, stdout: '' })
  expect(await claude('SomethingNew')).toMatchObject({ exitCode: 0, all: '' })
  expect(await claude('PreToolUse', { tool_name: 'Read', tool_input: {} })).toMatchObject({ exitCode: 0, all: '' })
  expect(await send('vim', '{}')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Choose from: claude') })
})

test('state from a newer release denies with the cause, and nothing is written to it', async () => {
  const { send, write, work, at } = await wiredRepository()
  write('.git/safety-hooks/format', '99\n')
  const { exitCode, stderr } = await send('claude', SHELL_CALLS.claude(work, RESET)[1])
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('newer safety-hooks')])
  for (const name of ['guard-memory', 'agents/last-call', 'safeguards/s1'])
    expect(existsSync(at(`.git/safety-hooks/${name}`))).toBe(false)
})

test('a git that hangs does not let a call through', async () => {
  const { claude, write } = await wiredRepository()
  write('../bin/git', '#!/bin/sh\nexec sleep 600\n', { mode: 0o755 })
  const call = (tool_name, tool_input) => claude('PreToolUse', { tool_name, tool_input })
  expect((await call('Bash', { command: RESET })).stdout).toMatch(/"ask".*time/)
  expect((await call('Edit', { file_path: 'AGENTS.md' })).stdout).toMatch(/"ask".*time/)
  expect((await call('Agent', { prompt: `Run ${RESET}` })).stdout).toMatch(/"ask".*time/)
})

test('a new policy holds at the very next call', async () => {
  const { beforeTool, sh } = await wiredRepository()
  const decision = async () => (await beforeTool('Bash', { command: 'make nuke' })).decision
  for (let call = 0; call < 4; call++) expect(await decision()).toBeUndefined()
  await sh(`echo 'guard: { rules: [{ command: make nuke, verdict: block }] }' >$POLICY
    SKIP_RSI_HOOK=1 git commit -qm stricter $POLICY`)
  expect(await decision()).toBe('deny')
})

test('a damaged copy of the policy is not believed', async () => {
  const { beforeTool, read, write } = await wiredRepository(
    ['claude'],
    'guard: { rules: [{ command: make nuke, verdict: block }] }',
  )
  const decision = async () => (await beforeTool('Bash', { command: 'make nuke' })).decision
  for (let call = 0; call < 3; call++) expect(await decision()).toBe('deny')
  const shortcut = '.git/safety-hooks/policy-shortcut.json'
  expect(read(shortcut)).toContain('make nuke')
  write(shortcut, read(shortcut).replace('make nuke', 'make nuk?!'))
  expect(await decision()).toBe('deny')
})
