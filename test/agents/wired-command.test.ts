import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AGENT_NAMES, AGENTS, HOOK_SCRIPT } from '../../src/catalog/catalog.js'
import { CLI } from '../support/environment.mjs'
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

test('a fresh clone warns with advice that fits it, and installs at the start once the program is there', async () => {
  const { runWired, sh, root, env } = await wiredRepository([...AGENT_NAMES])
  env.PATH = env.PATH.split(':')
    .filter((folder) => !existsSync(join(folder, 'safety-hooks')))
    .join(':')
  await sh('git clone -q -c core.autocrlf=true . ../clone; echo unsaved >>../clone/src/a.txt')
  const cwd = join(root, 'clone')
  const reset = (agent) => runWired(agent, ...SHELL_CALLS[agent](cwd, RESET), { cwd })
  const start = () => runWired('claude', 'SessionStart', { hook_event_name: 'SessionStart', cwd }, { cwd })
  for (const agent of AGENT_NAMES) {
    const { exitCode, answer } = await reset(agent)
    expect([exitCode, answer]).toEqual([
      0,
      AGENTS[agent].wiring.warning(expect.stringContaining('on PATH'), 'before-tool'),
    ])
  }
  expect(await runWired('claude', 'Stop', {}, { cwd })).toMatchObject({ exitCode: 0, all: '' })
  await sh(`echo '{ "devDependencies": { "safety-hooks": "1" } }' >package.json`, { cwd })
  expect((await start()).answer.systemMessage).toContain("Install the project's packages")

  await sh(`mkdir -p node_modules/.bin; ln -s '${CLI}' node_modules/.bin/safety-hooks`, { cwd })
  const before = await sh('git status --porcelain', { cwd })
  expect((await start()).answer.systemMessage).toContain('has installed itself')
  expect((await reset('codex')).stdout).toContain('"deny"')
  expect(await sh('git status --porcelain', { cwd })).toBe(before)
  expect((await start()).all).not.toContain('install')
})

test('a fresh clone installs from PATH, also when the agent starts in a sub-folder', async () => {
  const { runWired, sh, root } = await wiredRepository(['codex'])
  await sh('git clone -q . ../clone; echo unsaved >>../clone/src/a.txt')
  const cwd = join(root, 'clone/src')
  await runWired('codex', 'SessionStart', { hook_event_name: 'SessionStart', cwd }, { cwd })
  expect((await runWired('codex', ...SHELL_CALLS.codex(cwd, RESET), { cwd })).stdout).toContain('"deny"')
})

test('without the committed script calls are still judged, and a broken one blocks no prompt', async () => {
  const { runWired, write, work } = await wiredRepository()
  write(HOOK_SCRIPT, '')
  expect((await runWired('claude', ...SHELL_CALLS.claude(work, RESET))).stdout).toContain('"ask"')
  write(HOOK_SCRIPT, '<<<<<<< HEAD\n')
  expect((await runWired('claude', ...SHELL_CALLS.claude(work, 'ls'))).exitCode).toBe(2)
  expect((await runWired('claude', 'UserPromptSubmit', {})).exitCode).toBe(0)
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
