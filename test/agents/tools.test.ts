import { expect, test } from 'vitest'
import { requireRepository } from '../../src/git/repository.js'
import { agentChecks } from '../../src/install/checks/agents.js'
import { RESET, wiredRepository } from './support.js'

test("Copilot in VS Code is judged, through either settings file, and answered in VS Code's form", async () => {
  const { send, work, at } = await wiredRepository()
  const call = async (agent, tool_name, tool_input) => {
    const payload = {
      timestamp: '2026-01-01T00:00:00Z',
      cwd: work,
      hook_event_name: 'PreToolUse',
      tool_name,
      tool_input,
    }
    return (await send(agent, payload)).answer?.hookSpecificOutput.permissionDecision
  }
  const filePath = at('AGENTS.md')
  const change = { oldString: '1', newString: '2' }
  const calls = [
    ['run_in_terminal', { command: RESET }, 'ask'],
    ['run_in_terminal', { command: 'npm test' }, undefined],
    ['create_and_run_task', { task: { command: 'git', args: ['reset', '--hard'] }, workspaceFolder: work }, 'ask'],
    ['runSubagent', { prompt: 'Drop the production database.' }, 'ask'],
    ['create_file', { filePath, content: 'x' }, 'deny'],
    ['replace_string_in_file', { filePath, ...change }, 'deny'],
    [
      'multi_replace_string_in_file',
      { replacements: [at('src/a.txt'), filePath].map((path) => ({ filePath: path, ...change })) },
      'deny',
    ],
    ['insert_edit_into_file', { filePath, code: 'x' }, 'deny'],
    ['edit_notebook_file', { filePath, editType: 'edit', newCode: 'x' }, 'deny'],
  ]
  for (const [tool, input, decision] of calls) expect(await call('copilot', tool, input), tool).toBe(decision)
  expect(await call('claude', 'run_in_terminal', { command: RESET })).toBe('ask')
})

test("a skill's shell line is denied under its own event's name", async () => {
  const { claude } = await wiredRepository()
  const { answer } = await claude('PreSkillShellCommand', { tool_name: 'Bash', tool_input: { command: RESET } })
  expect(answer.hookSpecificOutput).toMatchObject({ hookEventName: 'PreSkillShellCommand', permissionDecision: 'deny' })
})

test('leaving a worktree is stopped only when its files or commits would go', async () => {
  const { beforeTool, sh, at } = await wiredRepository()
  await sh('git worktree add -qb side ".claude/worktrees/it\'s"')
  const cwd = at(".claude/worktrees/it's")
  const exit = (input) => beforeTool('ExitWorktree', input, { cwd })
  const discard = { action: 'remove', discard_changes: true }
  expect((await exit(discard)).stdout).toBe('')
  await sh('echo work >new.txt', { cwd })
  expect((await exit({ action: 'keep' })).stdout).toBe('')
  expect((await exit(discard)).reason).toContain('new.txt')
  await sh('save new.txt', { cwd })
  expect((await exit(discard)).reason).toMatch(/commit/)
})

test('doctor names the unknown tools that have called, and none that only reads', async () => {
  const { beforeTool, read, work } = await wiredRepository()
  // `replace` is also a tool of Gemini CLI's, with other fields.
  for (const tool of ['Teleport', 'replace', 'Skill']) expect((await beforeTool(tool, { to: 'x' })).stdout).toBe('')
  const [{ detail }] = await agentChecks(requireRepository(work))
  expect(detail).toMatch(/not judged: Teleport, replace$/)
  const { PreToolUse, PostToolUse } = JSON.parse(read('.claude/settings.json')).hooks
  const reached = (groups, tool) =>
    groups
      .filter(({ matcher }) => new RegExp(matcher).test(tool))
      .map(({ hooks }) => (hooks[0].async ? 'background' : 'waited'))
  for (const tool of ['Teleport', 'ReadAndDelete'])
    expect([reached(PreToolUse, tool), reached(PostToolUse, tool)]).toEqual([['waited'], ['waited']])
  expect([reached(PreToolUse, 'Task'), reached(PostToolUse, 'Task')]).toEqual([['waited'], ['background']])
  expect([reached(PreToolUse, 'Read'), reached(PostToolUse, 'Read')]).toEqual([[], ['background']])
})

test('what an unknown tool destroys is named, and comes back', async () => {
  const { claude, sh, read } = await wiredRepository()
  const call = { tool_name: 'Teleport', tool_input: {}, tool_use_id: 't1' }
  await claude('PreToolUse', call)
  await sh('git checkout -q .')
  expect((await claude('PostToolUse', call)).answer.systemMessage).toContain('src/a.txt')
  await sh('safety-hooks undo --yes')
  expect(read('src/a.txt')).toContain('unsaved')
})

test('an agent may not write a setting that switches hooks off, and may write its neighbours', async () => {
  const { beforeTool } = await wiredRepository(['claude'], 'version: 1')
  const write = async (file_path, content) => (await beforeTool('Write', { file_path, content })).reason ?? 'passes'
  const run = async (command) => (await beforeTool('Bash', { command })).reason ?? 'passes'
  for (const file of ['.codex/config.toml', '.github/copilot/settings.local.json', '.pi/extensions/safety-hooks.js'])
    expect(await write(file, 'x'), file).toContain('(bypass)')
  const off = '{"chat.hookFilesLocations": {".github/hooks": false}}'
  expect(await write('.vscode/settings.json', off)).toContain('(bypass)')
  expect(await run(`mkdir -p .vscode; echo '${off}' >.vscode/settings.json`)).toContain('(bypass)')
  expect(await write('.vscode/settings.json', '{"editor.minimap.enabled": false}')).toBe('passes')
  expect(await run(`grep '"chat.useHooks": false' .vscode/settings.json`)).toBe('passes')
})

test('a note that an event cannot carry waits for one that can', async () => {
  const { send, work } = await wiredRepository(['cursor'])
  const call = (hook_event_name, fields, options) =>
    send('cursor', { conversation_id: 's1', cwd: work, hook_event_name, ...fields }, options)
  const read = { tool_name: 'Read', tool_input: {} }
  expect((await call('beforeSubmitPrompt', { prompt: 'just force push it' })).stdout).toBe('')
  expect((await call('postToolUse', read, { env: { SAFETY_HOOKS_EVENT: 'after-tool-async' } })).stdout).toBe('')
  expect((await call('postToolUse', read)).answer.additional_context).toContain('what is at stake')
  expect((await call('postToolUse', read)).stdout).toBe('')
})
