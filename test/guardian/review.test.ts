import { expect, test, vi } from 'vitest'
import { answers, completes, failsWith, modelServer } from '../support/model-server.js'
import { codeLines, MANUAL, suggestion, suggests, usageLine, watchedRepository } from './support.js'

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`
const sent = (model, index = -1) => model.requests.at(index).body.messages[0].content

test('a request holds the minimal context and nothing else', async () => {
  const model = await modelServer(suggests())
  const repo = await watchedRepository(MANUAL, model.env)
  const claude = repo.session()
  repo.write('billing/invoice.ts', codeLines(40, 'old'))
  await repo.sh('git add -A; git commit -qm invoice')
  claude.transcript(`{"type":"user","message":{"content":"PRIVATE transcript"}}\n${usageLine(1_000)}`)
  await claude.prompt('PRIVATE prompt')
  await claude.edit('docs/guide.md')
  await claude.prompt("That's wrong, PRIVATE other area")
  await claude.fail('Error: PRIVATE output')
  await claude.write('billing/invoice.ts', `${codeLines(40, 'old')}const invoice = round(total, '${TOKEN}')\n`)
  for (const n of [1, 2, 3, 4]) await claude.prompt(`PRIVATE aside. That's wrong, correction ${n}`)
  const patterns = ['Kubernetes PRIVATE', ...[...'abcdefg'].map((letter) => `Round each invoice total ${letter}x`)]
  await Promise.all(patterns.map((text) => repo.guardian('oracle', 'add', text)))
  await repo.sh('echo NAME=PRIVATE >.env; echo PRIVATE >../secret; ln -s ../secret link; echo PRIVATE >ignored')
  await repo.sh('echo ignored >.git/info/exclude; echo PRIVATE >package-lock.json')

  await repo.json('review', '--focus', 'rounding')
  const [{ body }, ...others] = model.requests
  expect(others).toEqual([])
  expect(Object.keys(body).sort()).toEqual(['max_tokens', 'messages', 'model', 'output_config', 'system'])
  expect(body.model).toContain('haiku')
  expect(body.messages).toHaveLength(1)
  expect(JSON.stringify(body)).not.toMatch(/PRIVATE|a1B2c3|old20|session-1/)
  expect(sent(model).match(/^## .*/gm)).toEqual([
    '## Focus',
    '## Patterns of this repository',
    '## Recent corrections by the user in this area',
    '## File billing/invoice.ts',
  ])
  expect(sent(model)).toMatch(/rounding.*41 \+const invoice/s)
  expect(sent(model).match(/- pattern \w{8}:/g)).toHaveLength(5)
  expect(sent(model).match(/correction \d/g)).toEqual(['correction 4', 'correction 3', 'correction 2'])
})

test('with no model, the local checks run and it says what is missing', async () => {
  const repo = await watchedRepository()
  expect((await repo.guardian('review')).stdout).toContain('no changes to review')
  repo.write('src/é [1].ts', `const a = 1\nconst key = '${TOKEN}'\n`)
  const { stdout, exitCode } = await repo.guardian('review')
  expect(exitCode).toBe(0)
  expect(stdout).toMatch(/1\. src\/é \[1\]\.ts:2 \(security.*SAFETY_HOOKS_MODEL_BACKEND/s)
  expect(stdout + repo.stored()).not.toContain(TOKEN)
  await repo.sh('git add -A; git commit -qm key')
  expect((await repo.guardian('review')).stdout).toMatch(/the last commit.*\]\.ts:2/s)
  expect((await repo.cli(['guardian', 'check', 'é [1].ts'], { cwd: 'src' })).stdout).toContain('].ts:2')
})

test('review works before the first commit', async () => {
  const repo = await watchedRepository()
  await repo.sh('rm -rf .git; git init -q; git add src')
  expect((await repo.json('review')).files).toEqual(['src/a.txt', 'AGENTS.md'])
})

test('check names what it cannot review', async () => {
  const repo = await watchedRepository()
  repo.write('big.txt', 'x'.repeat(1_100_000))
  repo.write('image.png', Buffer.from([137, 80, 0, 0, 1]))
  await repo.sh('echo x >../outside; ln -s ../outside link')
  const causes = {
    gone: 'no file',
    src: 'not a plain file',
    'big.txt': '1,048,576',
    'image.png': 'not text',
    link: 'not in',
  }
  for (const [file, cause] of Object.entries(causes)) {
    expect(await repo.guardian('check', file)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) })
  }
})

test('a model that fails has reviewed nothing, and its text cannot drive the terminal', async () => {
  const model = await modelServer(failsWith(401), suggests(suggestion('a\x1b[2Jb', { file: '\x1b]0;x' })))
  const repo = await watchedRepository({ ...MANUAL, model: 'my-model' }, model.env)
  await repo.session().write('src/a.ts', codeLines(5))
  expect((await repo.guardian('review')).stdout).toMatch(/Only the local checks ran.*401/)
  expect((await repo.json('status')).unreviewedLines).toBe(5)
  expect((await repo.guardian('review')).stdout).toContain('a\\x1b[2Jb')
  expect(model.requests[1].body.model).toBe('my-model')
})

test("another maker's server is asked for the policy's model, and hears of a pattern in other words", async () => {
  const model = await modelServer(completes({ suggestions: [] }))
  const repo = await watchedRepository(undefined, model.openAiEnv)
  await repo.sh(`save $POLICY 'model: { name: local-model }'; echo 'md5(pw)' >auth.py`)
  await repo.guardian('oracle', 'add', 'Use bcrypt')
  await repo.guardian('oracle', 'add', 'Use tabs', '--path', 'src')
  expect((await repo.json('check', 'auth.py')).modelFailure).toBe(null)
  expect(model.requests[0].body.model).toBe('local-model')
  expect(model.requests[0].body.messages[1].content.match(/Use \w+/g)).toEqual(['Use bcrypt'])
})

test('plan gives subtasks with sizes', async () => {
  const subtasks = [20, 300].map((lines) => ({ title: `Step of ${lines}`, detail: 'Tests pass.', lines }))
  const model = await modelServer(answers({ subtasks }))
  const repo = await watchedRepository(undefined, model.env)
  const { stdout } = await repo.guardian('plan', 'add', 'rate limits')
  expect(stdout).toMatch(/about 320 lines.*1\. Step of 20 \(small.*2\. Step of 300 \(large/s)
  expect(sent(model)).toContain('add rate limits')
})

test('automatic reviews run in the background, one at a time and rate-limited', async () => {
  let answer = () => {}
  const held = new Promise((resolve) => {
    answer = () => resolve(suggests(suggestion('Handle the empty list')))
  })
  const model = await modelServer(() => held)
  const repo = await watchedRepository(undefined, model.env)
  const [claude, other] = [repo.session(), repo.session('other')]
  await claude.write('src/a.test.ts', codeLines(90))
  expect(repo.reviewStarted()).toBe(false)
  expect((await claude.write('src/a.ts', codeLines(60))).user).toContain('in the background')
  await vi.waitFor(() => expect(model.requests).toHaveLength(1), { timeout: 60_000 })
  repo.pass(3 * 60_000)
  await other.write('src/other.ts', codeLines(60))
  await claude.write('src/late.ts', codeLines(7))
  repo.pass(-3 * 60_000)
  answer()
  await repo.reviewEnded()
  expect(model.requests).toHaveLength(1)
  expect(sent(model).match(/^## File .*/gm)).toEqual(['## File src/a.ts'])

  expect((await other.run()).user).toBe('')
  const { user, agent } = await claude.run()
  expect(user).toMatch(/1\. src\/a.ts:1.*Handle the empty list/s)
  expect(agent).toBe('')
  expect((await claude.run()).user).toBe('')
  expect((await repo.json('status', 'session-1')).unreviewedLines).toBe(7)
  expect(model.requests).toHaveLength(1)

  repo.pass(3 * 60_000)
  await other.run()
  await repo.reviewEnded()
  expect(sent(model, 1)).toContain('src/other.ts')
})

test('an always_review path is reviewed below the threshold, and one suggestion is made only once', async () => {
  const model = await modelServer(suggests(suggestion('Compare in constant time', { file: 'src/auth.ts' })))
  const repo = await watchedRepository(undefined, model.env)
  const claude = repo.session()
  await claude.write('src/auth.ts', codeLines(2))
  await repo.reviewEnded()
  expect((await claude.run()).user).toContain('constant time')
  repo.pass(3 * 60_000)
  await claude.write('src/auth.ts', codeLines(3))
  await repo.reviewEnded()
  expect(model.requests).toHaveLength(2)
  expect(sent(model)).toMatch(/Already suggested.*constant time/s)
  expect((await claude.run()).user).toBe('')
})

test('a phrase starts a review, which covers what the agent has already committed', async () => {
  const model = await modelServer(suggests())
  const repo = await watchedRepository(undefined, model.env)
  const claude = repo.session()
  await claude.write('src/a.ts', codeLines(3))
  await repo.sh('git add -A; git commit -qm a; save later.txt')
  await claude.prompt('Can you review this?')
  await repo.reviewEnded()
  expect(sent(model)).toContain('3 +export const value2')
  expect((await claude.run()).user).toContain('no suggestions')
})
