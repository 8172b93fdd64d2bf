import { expect, test } from 'vitest'
import { answers, modelServer } from '../support/model-server.js'
import { codeLines, MANUAL, suggestion, suggests, watchedRepository } from './support.js'

const THREE = suggests(...['Close the handle', 'Cache the result', 'Rename it'].map((text) => suggestion(text)))
const PLAN = answers({ subtasks: ['Model', 'Routes'].map((title) => ({ title, detail: 'Tests pass.', lines: 20 })) })
const QUIET = { user: '', agent: '', stderr: '' }

async function talking(reply, env = { SAFETY_HOOKS_WAIT_SECONDS: '60' }) {
  const model = await modelServer(reply)
  const repo = await watchedRepository(MANUAL, { ...model.env, ...env })
  const claude = repo.session()
  await claude.write('src/a.ts', codeLines(3))
  return { repo, model, claude, sent: () => model.requests.at(-1).body.messages[0].content }
}

test('a typed review is shown at once, and typed answers settle it', async () => {
  const { repo, model, claude, sent } = await talking(THREE)
  const review = await claude.prompt('Guardian review: security')
  expect(review.user).toMatch(/3 suggestions.*1\. src\/a.ts:1.*Reply with just a/s)
  expect(review.agent).toMatch(/^The user addressed Guardian[^\n]*$/)
  expect(sent()).toContain('## Focus\nsecurity')
  expect(await repo.session('other').prompt('1')).toEqual(QUIET)
  expect(await claude.prompt('8080')).toEqual(QUIET)

  expect((await claude.prompt('d 1')).user).toContain("There is no discussion. The model's answer was malformed")
  model.reply(answers({ explanation: 'It leaks under load.' }))
  expect((await claude.prompt('d 1')).user).toContain('It leaks under load.')
  expect((await claude.prompt('1,9')).user).toContain('no open suggestion 9')
  const accepted = await claude.prompt('1,3')
  expect(accepted.user).toMatch(/Accepted 2.*Still open: 2/s)
  expect(accepted.agent.match(/Close|Cache|Rename/g)).toEqual(['Close', 'Rename'])
  expect((await claude.prompt("r that's wrong, it is cheap")).agent).toContain('asks nothing of you')
  expect((await repo.json('oracle', 'list', '--kind', 'rejection')).entries).toMatchObject([
    { text: 'Cache the result' },
  ])
  expect(await claude.prompt('a')).toEqual(QUIET)
  expect((await claude.prompt('guardian status')).user).toMatch(/Health \d+.*Correction rate +0%/s)
})

test('a review from a terminal can be answered too, until the talk has moved on', async () => {
  const { repo, claude } = await talking(THREE)
  await repo.guardian('check', 'AGENTS.md')
  expect((await claude.prompt('1')).agent).toContain('Close the handle')
  for (const prompt of ['i think so', 'Go on', 'Which of them?']) expect(await claude.prompt(prompt)).toEqual(QUIET)
  expect(await claude.prompt('2')).toEqual(QUIET)
  expect((await claude.prompt('guardian respond q')).user).toContain('Dismissed 2')
})

test("an answer goes to a trigger's advice when that came last", async () => {
  const { claude } = await talking(THREE)
  await claude.prompt('guardian review')
  await Promise.all([1, 2, 3].map(() => claude.fail('Error: boom')))
  expect((await claude.prompt('a')).agent.match(/Stop retrying|Close/g)).toEqual(['Stop retrying'])
})

test('"check this" takes the last edit, a named file or pasted code', async () => {
  const { claude, sent } = await talking(suggests())
  const checked = async (prompt) => `${(await claude.prompt(prompt)).user}\n${sent()}`
  expect(await checked('guardian check this')).toMatch(/reviewed src\/a.ts.*value2/s)
  expect(await checked('guardian check @AGENTS.md for typos')).toMatch(/reviewed AGENTS.md.*Focus\nfor typos/s)
  expect(await checked('```js\neval(input)\n```\nguardian check this')).toMatch(/pasted code.*1 {2}eval\(input\)/s)
  expect((await claude.prompt('guardian check src/gone.ts')).user).toContain('There is no file')
})

test('a slow review follows at the end of the turn, and cannot be answered unseen', async () => {
  const gate = {}
  const held = new Promise((resolve) => Object.assign(gate, { open: () => resolve(THREE) }))
  const { repo, claude } = await talking(() => held, { SAFETY_HOOKS_WAIT_SECONDS: '1' })
  expect((await claude.prompt('guardian review')).user).toContain('still at work')
  expect(await claude.prompt('1')).toEqual(QUIET)
  const input = JSON.stringify({ session_id: 'session-1', cwd: repo.work, hook_event_name: 'Stop' })
  const stop = repo.cli(['agent', 'claude'], { input, env: { SAFETY_HOOKS_WAIT_SECONDS: '60' } })
  gate.open()
  expect(JSON.parse((await stop).stdout).systemMessage).toContain('Close the handle')
})

test('a request with many parts is offered a plan, which goes to the agent once accepted', async () => {
  const { repo, claude, sent } = await talking(PLAN)
  await repo.sh('git add -A')
  const request = 'Add a user model, create the login routes, write tests for them and update the docs.'
  expect((await claude.prompt(request)).user).toContain('guardian plan this')
  const plan = await claude.prompt('guardian plan this')
  expect(plan.user).toMatch(/2 subtasks.*1\. Model/s)
  expect(plan.agent).not.toContain('Routes')
  expect(sent()).toMatch(/login routes.*Languages: TypeScript \(1 file\)\nTop level: .guardian\/, src\/, AGENTS.md/s)
  expect((await claude.prompt('a')).agent).toMatch(/login routes.*1\. Model.*2\. Routes/s)
  expect(await repo.json('oracle', 'list')).toMatchObject({
    entries: [{ kind: 'review' }],
    acceptance: { byTrigger: {} },
  })

  await claude.prompt('Now the admin page')
  expect((await claude.prompt('guardian plan this')).agent).toContain("guardian plan 'TASK'")
  await repo.guardian('plan', 'the admin page')
  await repo.guardian('respond', '2')
  expect((await claude.run()).agent).toMatch(/the admin page\n +2\. Routes/)
})

test('with no model or switched off, a typed command says so', async () => {
  const repo = await watchedRepository()
  const claude = repo.session()
  expect((await claude.prompt('guardian plan a rewrite')).user).toContain('A plan needs a model')
  await repo.guardian('config', 'set', 'enabled', 'false')
  expect((await claude.prompt('guardian review')).user).toContain('switched off')
})

test("@meta-safety-guard gives the guard's verdict, and runs nothing", async () => {
  const repo = await watchedRepository()
  await repo.sh('echo unsaved >>src/a.txt')
  const verdicts = async (prompt) => (await repo.session().prompt(prompt)).user.match(/`.*` is [\w-]+/g)
  expect(await verdicts('@meta-safety-guard is git reset --hard safe?')).toEqual([
    '`git reset --hard` is needs-confirm',
  ])
  expect(await verdicts('@meta-safety-guard check `git status` or `git checkout .`')).toEqual([
    '`git status` is allow',
    '`git checkout .` is needs-confirm',
  ])
  expect(await verdicts('@meta-safety-guard git checkout `echo .`')).toEqual([
    '`git checkout `echo .`` is needs-confirm',
  ])
  expect(repo.read('src/a.txt')).toContain('unsaved')
})
