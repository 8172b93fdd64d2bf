import { expect, onTestFinished, test, vi } from 'vitest'
import { requireRepository } from '../../src/git/repository.js'
import { confirmStop, findStop, rejectStop } from '../../src/guard/confirmations/answers.js'
import { applyMemory } from '../../src/guard/confirmations/apply.js'
import { SHELL_CALLS } from '../agents/support.js'
import { scratch, scratchRepository } from '../support/scratch.js'

vi.mock('../../src/text/streams.js', async (original) => ({ ...(await original()), printErr() {}, warn() {} }))

async function memory() {
  const folder = await scratchRepository()
  const repository = requireRepository(folder.work)
  const stop = { verdict: 'needs-confirm', command: 'make wipe', rule: 'wipe', reason: 'Gone.', stakes: { a: 5 } }
  const judge = (changes = {}, cwd = folder.work) => applyMemory({ ...stop, ...changes }, { cwd })
  const verdict = async (changes = {}, cwd?) => (await judge(changes, cwd)).verdict
  const confirm = async (changes = {}) => confirmStop(findStop(repository, (await judge(changes)).id))
  async function confirmThrice(changes = {}) {
    for (let round = 0; round < 3; round++) {
      await confirm(changes)
      expect(await verdict(changes)).toBe('allow')
    }
  }
  return { ...folder, repository, judge, verdict, confirm, confirmThrice }
}

test('a confirmation holds once, in its folder, for no more than was shown', async () => {
  const { confirm, verdict, judge, work } = await memory()
  await confirm()
  expect(await verdict({}, `${work}/src`)).toBe('needs-confirm')
  expect(await verdict({ command: 'make wipe all' })).toBe('needs-confirm')
  expect(await verdict({ stakes: { a: 5, b: 1 } })).toBe('needs-confirm')
  expect(await verdict({ verdict: 'block' })).toBe('block')
  expect((await judge({ stakes: { a: 6 } })).reason).toContain('More is at stake')
  expect(await verdict({ command: ' make  wipe', stakes: { a: 4 } })).toBe('allow')
  expect(await verdict()).toBe('needs-confirm')
})

test('a confirmation lapses after ten minutes', async () => {
  const { confirm, verdict } = await memory()
  await confirm()
  vi.setSystemTime(Date.now() + 10 * 60_000)
  onTestFinished(() => vi.useRealTimers())
  expect(await verdict()).toBe('needs-confirm')
})

test('three confirmations make it allow, as long as no more is at stake', async () => {
  const { confirmThrice, verdict, sh } = await memory()
  await confirmThrice()
  expect([await verdict(), await verdict()]).toEqual(['allow', 'allow'])
  expect(await verdict({ stakes: { a: 6 } })).toBe('needs-confirm')
  expect(await verdict({ verdict: 'block' })).toBe('block')
  expect(await sh('logs')).toContain('| 12-guard-pass-by-memory |')
})

test.each([{ verdict: 'block' }, { bypass: true }, { rule: 'unknown-target' }])('%j is never learned', async (kind) => {
  const { confirmThrice, verdict } = await memory()
  await confirmThrice(kind)
  expect(await verdict(kind)).not.toBe('allow')
})

test('one stop counts once, however often its id is confirmed', async () => {
  const { judge, verdict, repository } = await memory()
  const { id } = await judge()
  expect((await judge()).id).toBe(id)
  for (let round = 0; round < 3; round++) confirmStop(findStop(repository, id))
  expect([await verdict(), await verdict()]).toEqual(['allow', 'needs-confirm'])
  expect(() => confirmStop(findStop(repository, id))).toThrow(/one run is used/)
})

test('a rejection unlearns and blocks until it is confirmed, but never stops a harmless command', async () => {
  const { confirmThrice, confirm, judge, verdict, repository } = await memory()
  const { id } = await judge()
  await confirmThrice()
  rejectStop(findStop(repository, id))
  expect(await verdict()).toBe('block')
  expect(await verdict({ verdict: 'allow' })).toBe('allow')
  await confirm()
  expect([await verdict(), await verdict()]).toEqual(['allow', 'needs-confirm'])
})

test('no secret is stored, and a damaged or unwritable memory leaves the stop standing', async () => {
  const { judge, verdict, sh } = await memory()
  const url = 'postgres://app:hunter2@db/app'
  await judge({ command: `psql ${url}`, reason: url, stakes: { [url]: 1 } })
  const stored = await sh('find .git/safety-hooks -type f -exec cat {} +')
  expect(stored).toContain('[redacted]@db/app')
  expect(stored).not.toContain('hunter2')
  await judge()
  await sh('for file in .git/safety-hooks/guard-memory/*; do echo "{" >"$file"; done')
  expect(await verdict()).toBe('needs-confirm')
  await sh('rm -r .git/safety-hooks/guard-memory; touch .git/safety-hooks/guard-memory')
  expect(await verdict()).toBe('needs-confirm')
})

const checker =
  ({ cli }) =>
  async (command) =>
    JSON.parse((await cli(['check', '--json', '--', command])).stdout)

const callHook = ({ cli, work }, command) =>
  cli(['agent', 'codex'], { input: JSON.stringify(SHELL_CALLS.codex(work, command)[1]) })

test('confirm and reject work with no install, and one confirmation serves one of many callers', async () => {
  const folder = await scratchRepository()
  const { cli, sh } = folder
  await sh('echo more >>src/a.txt')
  const check = () => checker(folder)('git reset --hard')
  const { id } = await check()
  expect(await cli(['confirm', id])).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('src/a.txt') })
  expect((await cli(['confirm', id, '--yes'], { cwd: 'src' })).exitCode).toBe(0)
  const results = await Promise.all([1, 2, 3, 4].map(() => callHook(folder, 'git reset --hard')))
  expect(results.filter(({ stdout }) => stdout === '')).toHaveLength(1)
  await sh(`safety-hooks reject ${(await check()).id}`)
  expect((await check()).verdict).toBe('block')
  expect(await sh('logs')).toMatch(/09-guard-stop.*10-guard-confirmed.*11-guard-rejected/s)
  expect(await sh('git status --porcelain')).toBe(' M src/a.txt')
  for (const command of ['confirm', 'reject'])
    expect(await cli([command, '../x'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('No stop has') })
})

test('a block needs the typed phrase, from stdin or a terminal, also outside a repository', async () => {
  const folder = scratch()
  const { cli, exec } = folder
  const check = () => checker(folder)('rm -rf /')
  const { id } = await check()
  expect((await cli(['confirm', id, '--yes'])).exitCode).toBe(3)
  expect((await cli(['confirm', id], { input: 'yes\n' })).exitCode).toBe(1)
  expect((await check()).verdict).toBe('block')
  expect((await cli(['confirm', id], { input: 'yes destroy\r\n' })).exitCode).toBe(0)
  expect((await callHook(folder, 'rm -rf /')).stdout).toBe('')

  const typed = exec('script', ['-qec', `safety-hooks confirm ${(await check()).id}`, '/dev/null'], {
    input: null,
  })
  typed.child.stdout.on(
    'data',
    (text) => text.includes('type "yes destroy"') && typed.child.stdin.write('yes destroy\n'),
  )
  expect((await typed).exitCode).toBe(0)
  expect((await check()).verdict).toBe('allow')
})

test("removing the folder that holds the guard's memory can be confirmed too", async () => {
  const folder = await scratchRepository()
  const check = () => checker(folder)('rm -rf .git')
  await folder.sh(`echo 'yes destroy' | safety-hooks confirm ${(await check()).id} --yes`)
  expect((await check()).verdict).toBe('allow')
})
