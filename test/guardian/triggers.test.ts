import { expect, test } from 'vitest'
import { modelServer } from '../support/model-server.js'
import { codeLines, DAY, MANUAL, usageLine, watchedRepository } from './support.js'

const QUIET = { user: '', agent: '', stderr: '' }

test('code-volume fires past 50 lines, once, and again only after a review', async () => {
  const repo = await watchedRepository(MANUAL)
  const claude = repo.session()
  expect(await claude.write('src/a.test.ts', codeLines(80))).toEqual(QUIET)
  expect(await claude.write('../outside.md', codeLines(80))).toEqual(QUIET)
  expect(await claude.write('src/latest.ts', codeLines(49))).toEqual(QUIET)
  expect(await claude.write('src/b.py', codeLines(1))).toEqual(QUIET)
  expect((await claude.edit('src/b.py')).user).toMatch(/code-volume.*51 lines.*Not reviewed: No model/s)
  expect(await claude.write('src/c.ts', codeLines(60))).toEqual(QUIET)
  await repo.guardian('review')
  expect(await repo.json('status')).toMatchObject({ unreviewedLines: 0, triggers: ['code-volume'] })
  expect(await claude.write('src/d.ts', codeLines(50))).toEqual(QUIET)
  expect((await claude.edit('src/d.ts')).user).toContain('code-volume')
})

test('repeated-error fires at the third, and its next steps run as printed', async () => {
  const repo = await watchedRepository(undefined, (await modelServer()).env)
  const claude = repo.session()
  const error = (n) => `10:0${n}:11 TypeError: can't read $(touch owned) at 0x7f0${n}\n    at run (src/a.ts:${n}:4)`
  for (const text of [error(1), 'SyntaxError: other', error(2)]) expect(await claude.fail(text)).toEqual(QUIET)
  const { user, agent } = await claude.fail(error(3))
  expect(user).toMatch(/repeated-error.*3 times.*Plan:.*Search the Oracle:.*Continue:/s)
  expect(agent).toContain('3 times')
  expect(await claude.fail(error(4))).toEqual(QUIET)

  const [plan, search, respond] = user.match(/node \S+ guardian .*/g)
  expect((await repo.attempt(plan)).stderr).toContain('A plan needs a model')
  expect(await repo.sh(search)).toContain('seen 4 times')
  expect(await repo.sh(respond)).toContain('Accepted 1 suggestion')
  expect(await repo.sh('git status --porcelain')).toBe('')
  expect((await claude.run()).agent).toContain('Stop retrying')
  await claude.fail('SyntaxError: other')
  expect((await claude.fail('SyntaxError: other')).user).toContain('SyntaxError')
})

test('a failure behind a pipe is the same error as without it', async () => {
  const claude = (await watchedRepository()).session()
  const output = 'FAIL a.test.ts\nAssertionError: 1 is not 2\nTests: 1 failed, 4 passed'
  await claude.fail(output)
  expect(await claude.run('npm test 2>&1 | tail -20', output)).toEqual(QUIET)
  expect(await claude.run('cat test.log | tail', output)).toEqual(QUIET)
  expect((await claude.run('npm test | tail', output)).user).toMatch(/repeated-error.*3 times: AssertionError/)
})

test('calls that the sh filter answered count toward the error rate', async () => {
  const repo = await watchedRepository()
  await repo.session().run()
  repo.write('.git/safety-hooks/agents/reads/session-1', '...++....')
  await repo.session().fail('Error: boom')
  await repo.session().run()
  expect(await repo.json('status')).toMatchObject({ errorRate: 0.1, counts: { calls: 10 } })
})

test('with no model, nothing asks for a review or offers a plan', async () => {
  const repo = await watchedRepository({ ...MANUAL, sensitivity: { file_churn_threshold: 2 } })
  const claude = repo.session()
  expect(await claude.prompt('This is complex, and it is still not working.')).toEqual(QUIET)
  expect(await claude.write('src/auth.ts', codeLines(2))).toEqual(QUIET)
  const { user } = await claude.write('src/auth.ts', codeLines(60))
  expect(user).toMatch(/code-volume.*file-churn/s)
  expect(user + (await repo.guardian('status')).stdout).not.toMatch(/guardian (?:review|check|plan)|Review the new/)
  expect(repo.stored()).not.toContain('This is complex')
})

test('file-churn fires at five edits to one file within ten minutes', async () => {
  const repo = await watchedRepository()
  const claude = repo.session()
  const fourQuietEdits = async () => {
    for (let edit = 0; edit < 4; edit++) expect(await claude.edit('src/a.ts')).toEqual(QUIET)
  }
  await fourQuietEdits()
  repo.pass(11 * 60_000)
  await fourQuietEdits()
  expect(await claude.edit('src/b.ts')).toEqual(QUIET)
  expect((await claude.edit('src/a.ts')).user).toMatch(/file-churn.*src\/a.ts was edited 5 times/)
  expect(await claude.edit('src/a.ts')).toEqual(QUIET)
  repo.pass(11 * 60_000)
  await fourQuietEdits()
  expect((await claude.edit('src/a.ts')).user).toContain('file-churn')
})

test('repeated-correction fires at the third, and once for an unbroken run', async () => {
  const claude = (await watchedRepository()).session()
  for (const prompt of ["That's wrong", "what's wrong here?", 'not what I asked for']) {
    expect(await claude.prompt(prompt)).toEqual(QUIET)
  }
  expect((await claude.prompt("no, that's wrong")).user).toContain('repeated-correction')
  for (const prompt of ["that's wrong", "that's wrong", "that's wrong", 'Good', "that's wrong", "that's wrong"]) {
    expect(await claude.prompt(prompt)).toEqual(QUIET)
  }
  expect((await claude.prompt("that's wrong")).user).toContain('repeated-correction')
})

test('context-bloat fires at 70%, and is unknown when it cannot be read', async () => {
  const repo = await watchedRepository()
  const claude = repo.session()
  const at = (transcript) => {
    claude.transcript(transcript)
    return claude.run()
  }
  await at('not a transcript')
  expect(await repo.json('status')).toMatchObject({ contextUse: 'unknown', health: 100 })
  expect(await at(usageLine(100_000) + usageLine(139_999) + usageLine(190_000, { isSidechain: true }))).toEqual(QUIET)
  const longResult = JSON.stringify({ type: 'user', text: 'x'.repeat(500_000) })
  expect((await at(`${usageLine(140_000)}${longResult}\n{"type":"assistant","usage"`)).user).toMatch(
    /context-bloat.*70%/,
  )
  expect(await at(usageLine(180_000))).toEqual(QUIET)
  await at(`${usageLine(180_000)}{"type":"system","subtype":"compact_boundary"}\n`)
  expect((await repo.guardian('status')).stdout).toMatch(/Context use +unknown/)
  expect(await at(usageLine(20_000))).toEqual(QUIET)
  expect((await at(usageLine(150_000))).user).toContain('context-bloat')
  await claude.hook('UserPromptSubmit', { prompt: 'go on', context_window: { context_window_size: 1_000_000 } })
  expect((await repo.json('status')).contextUse).toBe(0.15)
})

test('phrases offer a review, a way out or a plan', async () => {
  const claude = (await watchedRepository(MANUAL, (await modelServer()).env)).session()
  expect((await claude.prompt('Does this look right?')).user).toContain('guardian review')
  expect((await claude.prompt('Not sure how to begin')).user).toContain('guardian plan')
  await claude.fail('Error: boom')
  expect((await claude.prompt("It's STILL not working")).user).toContain('oracle search')
  expect(await claude.prompt('still not working')).toEqual(QUIET)
})

test('a healthy stream of 200 events raises nothing but code-volume', async () => {
  const repo = await watchedRepository(MANUAL)
  const claude = repo.session()
  const heard = []
  for (let task = 0; task < 20; task++) {
    claude.transcript(usageLine(10_000 + task * 4_000))
    heard.push(await claude.prompt(`No problem. Now add feature ${task}, and tell me what's wrong with the old one.`))
    const steps = [
      claude.run('git status'),
      claude.fail(''),
      claude.write(`src/feature${task}.ts`, codeLines(20)),
      claude.write(`test/feature${task}.test.ts`, codeLines(30)),
      task % 4 === 0 ? claude.fail(`AssertionError: feature${task} is missing`) : claude.run('npm test'),
      claude.edit(`src/feature${task}.ts`),
      claude.edit('src/index.ts'),
      claude.run('npm test'),
    ]
    heard.push(...(await Promise.all(steps)), await claude.hook('Stop', { stop_hook_active: false }))
    repo.pass(4 * 60_000)
  }
  expect(heard).toHaveLength(200)
  expect(heard.flatMap(({ user, agent, stderr }) => user + agent + stderr || [])).toEqual([
    expect.stringContaining('code-volume'),
  ])
  const { triggers, health } = await repo.json('status')
  expect(triggers).toEqual(['code-volume'])
  // The order of the parallel calls decides whether 7 or 8 of the last 50 failed.
  expect([90, 92]).toContain(health)
})

test('parallel hooks of two agents lose no event, and announce once each', async () => {
  const repo = await watchedRepository(MANUAL)
  const ids = ['one', '../two']
  const burst = (id) => Promise.all(Array.from({ length: 12 }, () => repo.session(id).fail('Error: boom')))
  for (const heard of await Promise.all(ids.map(burst))) expect(heard.filter(({ user }) => user)).toHaveLength(1)
  for (const session of ids) {
    expect(await repo.json('status', '--session', session)).toMatchObject({
      session,
      counts: { events: 12, errors: 12 },
    })
  }
  expect(await repo.guardian('status', '--session', 'three')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no session "three"'),
  })
})

test('health follows the documented formula', async () => {
  const repo = await watchedRepository()
  expect(await repo.json('status')).toMatchObject({ session: null, health: 100, triggers: [] })
  const claude = repo.session()
  claude.transcript(usageLine(150_000))
  await claude.prompt("that's wrong")
  await Promise.all([claude.fail('Error: boom'), claude.edit('a'), claude.edit('a'), claude.edit('a')])
  const status = await repo.json('status')
  expect(status).toMatchObject({ errorRate: 0.25, correctionRate: 1, fileChurn: 3, contextUse: 0.75 })
  expect(status.health).toBe(Math.round(100 - 15 - 25 - 2.5 - 10))
  expect(status.recommendations).toEqual([expect.stringContaining('Compact')])
})

test('what is stored is redacted and bounded, and expires', async () => {
  const repo = await watchedRepository()
  const claude = repo.session()
  const token = `ghp_${'a1B2'.repeat(9)}`
  await claude.fail(`Error: login refused for ${token} ${'x'.repeat(200_000)}`)
  await claude.prompt(`that's wrong, the password is hunter2hunter2 and the key ${token} ${'y '.repeat(100_000)}`)
  await claude.prompt('an ordinary private remark')
  expect(repo.stored()).toMatch(/login refused.*that's wrong/s)
  expect(repo.stored()).not.toMatch(/a1B2|hunter2|private remark/)
  expect(repo.stored().length).toBeLessThan(2_000)
  repo.pass(31 * DAY)
  await repo.session('later').run()
  expect(repo.stored()).not.toMatch(/login refused|that's wrong/)
})

test('a damaged session starts afresh, and a failure reaches only the log', async () => {
  const repo = await watchedRepository()
  const claude = repo.session()
  await claude.run()
  repo.write('.git/safety-hooks/guardian/sessions/session-1.json', '{"id":')
  expect(await claude.run()).toEqual(QUIET)
  await repo.sh('cd .git/safety-hooks; rm -r guardian; touch guardian')
  expect(await claude.run()).toMatchObject({ user: '', agent: '' })
  expect(await repo.sh('logs')).toContain('17-guardian-error')
})

test('state from a newer release is refused and left alone', async () => {
  const repo = await watchedRepository()
  repo.write('.git/safety-hooks/format', '99\n')
  await repo.session().run()
  expect(await repo.guardian('status')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('format 99') })
  expect(await repo.sh('ls .git/safety-hooks')).toBe('format')
})

test("a subagent in another work tree loses none of the session's edits, and its own files are other files", async () => {
  const repo = await watchedRepository(MANUAL)
  await repo.sh('git worktree add -q ../other')
  const claude = repo.session()
  const cwd = `${repo.root}/other`
  const tool_input = { file_path: `${cwd}/src/a.ts`, content: codeLines(1) }
  const heard = []
  for (let edit = 1; edit <= 4; edit++) {
    heard.push(await claude.write('src/a.ts', codeLines(12)))
    heard.push(await claude.hook('PostToolUse', { cwd, agent_id: 'helper', tool_name: 'Write', tool_input }))
  }
  expect(heard).toEqual(Array(8).fill(QUIET))
  expect((await claude.write('src/a.ts', codeLines(12))).user).toMatch(/60 lines written.*edited 5 times/s)
})
