import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AGENT_NAMES } from '../../src/catalog/catalog.js'
import { RESET, SHELL_CALLS, wiredRepository } from './support.js'

test('it finds the runtime from a sub-folder, a linked worktree and a moved repository', async () => {
  const { runWired, sh, root } = await wiredRepository(['codex'])
  await sh(`git worktree add -qb linked "../it's linked"; echo more >>"../it's linked/src/a.txt"; cp -a . ../moved`)
  for (const folder of ['work/src', "it's linked/src", 'moved']) {
    const cwd = join(root, folder)
    expect((await runWired('codex', ...SHELL_CALLS.codex(cwd, RESET), { cwd })).stdout).toContain('"deny"')
  }
})

test('Claude Code stays guarded after its shell has entered another repository', async () => {
  const { runWired, sh, at, work } = await wiredRepository()
  await sh('git init -q nested; cd nested; save b.txt; echo more >>b.txt')
  const options = { cwd: 'nested', env: { CLAUDE_PROJECT_DIR: work } }
  const call = () => runWired('claude', ...SHELL_CALLS.claude(at('nested'), RESET), options)
  const { stdout } = await call()
  expect(stdout).toContain('b.txt')
  await sh(`${stdout.match(/git safety-hooks confirm \w+/)[0]} --yes`)
  expect((await call()).stdout).toBe('')
})

test('in a clone with no runtime it passes, and says how to install', async () => {
  const { runWired, sh, root } = await wiredRepository([...AGENT_NAMES])
  await sh('git clone -q . ../clone')
  const cwd = join(root, 'clone')
  for (const agent of AGENT_NAMES) {
    const { exitCode, answer, stdout } = await runWired(agent, ...SHELL_CALLS[agent](cwd, RESET), { cwd })
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining('safety-hooks install')])
    expect(Object.keys(answer).join()).not.toMatch(/decision|hookSpecificOutput/i)
  }
  expect(await runWired('claude', 'Stop', {}, { cwd })).toMatchObject({ exitCode: 0, all: '' })
})

test('a runtime that crashes denies a tool call, and blocks nothing else', async () => {
  const { runWired, write, work } = await wiredRepository()
  write('.git/safety-hooks/runtime/cli.cjs', 'throw new Error("damaged")')
  const denied = await runWired('claude', ...SHELL_CALLS.claude(work, 'ls'))
  expect([denied.exitCode, denied.stderr]).toEqual([2, expect.stringContaining('damaged')])
  expect((await runWired('claude', 'UserPromptSubmit', {})).exitCode).toBe(0)
})

test('an emptied runtime or launcher is never silent', async () => {
  const { runWired, write, work } = await wiredRepository()
  for (const file of ['runtime/cli.cjs', 'run']) {
    write(`.git/safety-hooks/${file}`, '')
    expect((await runWired('claude', ...SHELL_CALLS.claude(work, RESET))).all).toMatch(/install/i)
  }
})
