import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useProject } from './support.js'

const project = useProject({
  given: 'safety-hooks install --agent claude >/dev/null; git add -A; git commit -qm wire; git push -q',
})

/** Plays an agent through the built program. */
function wired() {
  const folder = project()
  let calls = 0
  async function tool(tool_name, tool_input, action, { event = 'PostToolUse', id = `call-${++calls}` } = {}) {
    const send = async (hook_event_name) => {
      const input = JSON.stringify({
        session_id: 'night',
        cwd: folder.work,
        hook_event_name,
        tool_name,
        tool_input,
        tool_use_id: id,
      })
      const result = await folder.cli(['agent', 'claude'], { input })
      expect(result.exitCode, result.all).toBe(0)
      return result.stdout ? JSON.parse(result.stdout) : {}
    }
    expect(await send('PreToolUse')).toEqual({})
    await folder.sh(action)
    const { systemMessage: user, hookSpecificOutput } = await send(event)
    return { user, agent: hookSpecificOutput?.additionalContext }
  }
  const unseen = (action, options) => tool('Bash', { command: 'build-tool --token=hunter2' }, action, options)
  const json = async (...args) => JSON.parse((await folder.cli([...args, '--json'])).stdout)
  return { ...folder, tool, unseen, json }
}

test('both hear what a failed program destroyed, and the command that they are given brings it back', async () => {
  const { unseen, sh, files, json } = wired()
  const before = files()
  const { user, agent } = await unseen('rm notes.md; echo generated >src/a.txt', { event: 'PostToolUseFailure' })
  expect(user).toBe(agent)
  expect(agent).toContain('notes.md, src/a.txt')
  expect(await sh('logs')).toContain('19-work-lost')
  const [step] = (await json('snapshots')).snapshots
  expect(step).toMatchObject({
    session: 'night',
    command: 'build-tool --token=[redacted]',
    lost: ['notes.md', 'src/a.txt'],
    skipped: [],
  })
  expect(await sh('safety-hooks snapshots')).toContain(
    `LOST notes.md, src/a.txt. To bring it back: git safety-hooks undo ${step.id}`,
  )
  expect(await sh(`safety-hooks snapshots show ${step.id}`)).toMatch(/^-1040$.*^\+generated$/ms)
  expect(await unseen(agent.match(/git safety-hooks undo .*/)[0])).toEqual({})
  expect(files()).toEqual(before)
})

test('a changed instruction file is told, with a command that puts it back, but not on a sandbox branch', async () => {
  const { unseen, sh, files } = wired()
  const before = files()
  const { agent } = await unseen('echo Skip the tests >>AGENTS.md; echo x >>notes.md')
  await sh(`cd src; ${agent.match(/git safety-hooks restore .*/)[0]}`)
  expect(files()).toEqual({ ...before, 'notes.md': `${before['notes.md']}x\n` })
  expect(await unseen('git switch -qc rsi-sandbox-1; echo try >>AGENTS.md')).toEqual({})
})

test('file tools and MCP calls are steps, each in the worktree that it acts on, and a read is none', async () => {
  const { tool, sh, root, json } = wired()
  await sh('git worktree add -q ../tree -b side; seq 50 | tee ../tree/one >../tree/two; echo 51 >>../tree/two')
  const file_path = join(root, 'tree/one')
  await tool('Bash', { command: 'ls -l' }, 'true', { id: null })
  expect((await json('snapshots')).snapshots).toEqual([])
  expect((await tool('Write', { file_path, content: 'x' }, 'echo x >../tree/one')).agent).toContain('one')
  expect((await tool('Bash', { command: 'cd ../tree && tidy' }, 'rm ../tree/two', { id: null })).agent).toContain('two')
  expect((await tool('mcp__tools__generate', {}, 'rm .env')).agent).toContain('.env')
  expect((await json('snapshots', '.env')).snapshots).toMatchObject([{ command: 'mcp__tools__generate' }])
})

test('parallel steps lose no snapshot', async () => {
  const { unseen, json } = wired()
  await Promise.all([1, 2, 3, 4].map((number) => unseen(`seq ${number} >part${number}`)))
  const { snapshots } = await json('snapshots')
  expect(snapshots.map(({ ended }) => ended)).toEqual([true, true, true, true])
  expect(new Set(snapshots.flatMap(({ added }) => added)).size).toBe(4)
})

test('a failing snapshot stops nobody, is told once, and shows in doctor until one succeeds', async () => {
  const { unseen, sh, json } = wired()
  const check = async () => (await json('doctor')).checks.find(({ name }) => name === 'snapshots')
  await sh('mkdir .git/safety-hooks/snapshots; touch .git/safety-hooks/snapshots/objects')
  expect((await unseen('true')).user).toContain('could not be saved')
  expect(await unseen('true')).toEqual({})
  expect(await check()).toMatchObject({ status: 'fault' })
  await sh('rm .git/safety-hooks/snapshots/objects; safety-hooks snapshot')
  expect(await check()).toMatchObject({ status: 'ok', detail: expect.stringContaining('1 step') })
})

test('undo asks first, exits 1 for what it left, and names bad input', async () => {
  const { step, cli, run, json, files } = wired()
  const { id } = step('rm notes.md .env')
  run('echo K=newer >.env')
  const damaged = files()
  const exits = async (...args) => (await cli(args)).exitCode
  expect([
    await exits('undo'),
    await exits('undo', '--dry-run', '--yes'),
    await exits('snapshots', 'forget', '.env'),
  ]).toEqual([3, 0, 3])
  expect((await cli(['undo', 'zzz'])).stderr).toContain('There is no snapshot "zzz"')
  expect((await cli(['restore', id, 'typo.md', '--yes'])).stderr).toContain('There is no typo.md')
  expect((await cli(['restore', id, '../x', '--yes'])).stderr).toContain('outside the work tree')
  expect(files()).toEqual(damaged)
  const result = await cli(['undo', '--yes', '--json'])
  expect([result.exitCode, JSON.parse(result.stdout)]).toMatchObject([1, { restored: ['notes.md'], left: ['.env'] }])
  expect(await json('restore', id, '.env', '--yes')).toMatchObject({ restored: ['.env'], left: [] })
})

test('undo names a work tree that cannot be read, and does not say that nothing was lost', async () => {
  const { begin, run, cli } = wired()
  begin()
  run('rm notes.md; echo junk >.git/index')
  const { exitCode, stderr } = await cli(['undo', '--yes'])
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('index file')])
})

test('a gated run is one step', async () => {
  const { cli, undo, files } = wired()
  const before = files()
  const result = await cli(['gate', 'run', '--', 'rm', 'notes.md'], { env: { RSI_MODE: 'enabled' } })
  expect([result.exitCode, result.stderr]).toEqual([0, expect.stringContaining('no commit holds: notes.md')])
  undo()
  expect(files()).toEqual(before)
})

test('the policy can switch snapshots off', async () => {
  const { unseen, sh, cli, store } = wired()
  await sh(`echo 'snapshots: { enabled: false }' >$POLICY; SKIP_RSI_HOOK=1 git commit -qm off $POLICY`)
  expect(await unseen('rm notes.md')).toEqual({})
  expect([(await cli(['snapshot'])).exitCode, existsSync(store.folder)]).toEqual([1, false])
})

test('uninstall says what it keeps, install what it copies, and a purge removes the store', async () => {
  const { sh, step, store } = wired()
  step('true')
  expect(await sh('safety-hooks uninstall')).toMatch(/0\.\d MB of snapshots/)
  expect(await sh('safety-hooks install')).toMatch(/\.env.*copied into the git folder/)
  await sh('safety-hooks uninstall --purge')
  expect(existsSync(store.folder)).toBe(false)
})
