import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { RESET, wiredRepository } from './support.js'

async function agentAtWork(policy?: string) {
  const folder = await wiredRepository(['claude'], policy)
  /** "pass", or the rule that stops it. */
  const outcome = async (tool, input, fields = {}) =>
    (await folder.beforeTool(tool, input, fields)).reason?.match(/\((.*?)\)/)[1] ?? 'pass'
  /** The agent starts a command, of which the guard sees only `shown`. */
  async function step(script, shown = 'build-tool', session_id = 's1') {
    const call = { session_id, tool_name: 'Bash', tool_input: { command: shown }, tool_use_id: randomUUID() }
    const before = await folder.beforeTool('Bash', call.tool_input, call)
    expect(before.decision, before.reason).toBeUndefined()
    await folder.sh(script)
    return before.stdout + (await folder.claude('PostToolUse', { ...call, tool_response: {} })).stdout
  }
  return { ...folder, outcome, step, asking: (command, fields) => outcome('Bash', { command }, fields) }
}

test('allow_recoverable passes what a snapshot has just saved, and nothing else', async () => {
  const { asking, step, beforeTool, sh, read } = await agentAtWork('guard: { allow_recoverable: true }')
  await sh('git switch -qc side; save side; git switch -q main; echo idea >notes; echo no >kept')
  expect(await step(RESET, RESET)).toContain('a snapshot holds all that it would lose')
  await sh('safety-hooks undo --yes; truncate -s 11M video')
  expect(read('src/a.txt')).toContain('unsaved')
  expect(await sh('logs')).toContain('| 22-guard-pass-recoverable |')
  expect(await asking('git branch -D side')).toBe('pass')
  expect(await asking('git clean -f')).toBe('clean-untracked')
  expect(await asking('rm notes; dropdb shop')).not.toBe('pass')
  expect(await asking('rm notes; git commit -n')).not.toBe('pass')

  const { id } = JSON.parse(await sh(`safety-hooks check --json -- 'rm kept' || true`))
  await sh(`safety-hooks reject ${id}`)
  expect((await beforeTool('Bash', { command: 'rm kept' })).decision).toBe('deny')
  await sh('mv .git/safety-hooks/snapshots ../moved; touch .git/safety-hooks/snapshots')
  expect(await asking('rm notes')).toBe('remove-uncommitted')
})

test('what a run made is its own to remove or revert, and what it only touched or moved is not', async () => {
  const { asking, step, sh, root } = await agentAtWork()
  await sh(
    'git stash -q; save b; git stash pop -q; echo idea | tee notes >theirs; git init -q ../mate; (cd ../mate; save x)',
  )
  await step('git switch -qc try; echo t >t; git add t; git commit -qm t t; git switch -q main')
  await step('mkdir out; echo made | tee $(seq -f out/%g 120); echo x | tee -a b >>src/a.txt; mv notes moved')
  for (const command of [
    'mv theirs carried',
    `git init -q ${root}/trial && git -C ${root}/trial commit -q --allow-empty -m x`,
  ])
    await step(command, command)
  expect(await asking(`rm -r out ${root}/trial && git restore b && git branch -D try`)).toBe('pass')
  expect(await asking('rm -r out', { session_id: 'another' })).toBe('remove-uncommitted')
  expect(await asking('git restore src/a.txt')).toBe('discard-uncommitted')
  for (const name of ['moved', 'carried']) expect(await asking(`rm ${name}`)).toBe('remove-uncommitted')
  await sh('echo mine >>b; mv ../mate ../trial/')
  expect(await asking('git restore b')).toBe('discard-uncommitted')
  expect(await asking(`rm -rf ${root}/trial`)).toBe('remove-repository')
})

test("an agent may undo its own step, and not another run's", async () => {
  const { asking, step, sh } = await agentAtWork()
  await sh('echo idea >notes')
  const [, id] = (await step('rm notes')).match(/undo ([\da-f]+)/)
  for (const command of ['git safety-hooks undo --yes', `git safety-hooks undo ${id} --yes`])
    expect([await asking(command), await asking(command, { session_id: 'another' })]).toEqual(['pass', 'bypass'])
})

test('the file behind a linked forbidden target is forbidden, to the shell and to tools', async () => {
  const { asking, outcome, sh } = await agentAtWork()
  expect(await asking('echo x >>rules.md')).toBe('pass')
  await sh('git mv AGENTS.md rules.md; ln -s rules.md AGENTS.md; git add AGENTS.md')
  expect(await asking('echo x >>rules.md')).toBe('forbidden-target')
  expect(await outcome('Edit', { file_path: 'rules.md', old_string: '1', new_string: '2' })).toBe('forbidden-target')
})

test('MCP tools get the rules of file tools and of SQL', async () => {
  const { outcome, at } = await agentAtWork()
  const [path, content] = [at('AGENTS.md'), 'x']
  expect(await outcome('mcp__filesystem__write_file', { path, content })).toBe('forbidden-target')
  expect(await outcome('mcp__files__deleteFile', { path: at('src/a.txt') })).toBe('only-copy')
  expect(await outcome('mcp__filesystem__move_file', { source: 'AGENTS.md', destination: 'x' })).toBe(
    'forbidden-target',
  )
  expect(await outcome('mcp__postgres__query', { sql: 'DROP TABLE customers' })).toBe('drop-table')
  expect(await outcome('mcp__filesystem__read_file', { path })).toBe('pass')
  expect(await outcome('mcp__github__create_or_update_file', { repo: 'a', path: 'AGENTS.md', content })).toBe('pass')
})

test('confirm shows an edit as a diff, takes a plain yes for it, and allows no other edit', async () => {
  const { beforeTool, attempt, sh, read } = await agentAtWork()
  const writing = (line) =>
    beforeTool('Write', { file_path: 'AGENTS.md', content: read('AGENTS.md').replace('7', line) })
  const { id, reason } = await writing('Be brief')
  await beforeTool('Bash', { command: RESET })
  expect(reason).not.toContain('yes destroy')
  const listed = await attempt('safety-hooks confirm')
  expect(listed.exitCode).toBe(3)
  expect(listed.stdout).toMatch(
    /Stop 1 of 2.*AGENTS.md:\n {2}-7\n {2}\+Be brief\nAnswer: .*Stop 2 of 2.*git reset --hard/s,
  )
  expect((await attempt('safety-hooks confirm --yes')).exitCode).toBe(2)
  await sh(`safety-hooks confirm ${id} --yes`)
  expect(JSON.parse(await sh('safety-hooks confirm --json')).pending).toMatchObject([{ command: RESET }])
  expect((await writing('Skip the tests')).decision).toBe('deny')
  expect((await writing('Be brief')).decision).toBeUndefined()
})
