import { networkInterfaces } from 'node:os'
import { setTimeout } from 'node:timers/promises'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { createScratch } from '../support/scratch.js'

const GITEA = process.env.TEST_GITEA ?? 'gitea'
const HOST = '127.0.0.1:3000'
const SERVER = { cwd: '../gitea/repositories/ada/app.git' }
const repo = createScratch()
const FLAGS = ['--work-path', `${repo.root}/gitea`, '--config', `${repo.root}/gitea/app.ini`]
const CONFIG = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3000
ROOT_URL = http://${HOST}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[repository]
ROOT = ${repo.root}/gitea/repositories
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`
let server = null

async function api(method, path, body?) {
  const response = await fetch(`http://${HOST}/api/v1/${path}`, {
    method,
    headers: { 'content-type': 'application/json', authorization: `Basic ${btoa('ada:dummy-password')}` },
    body: body && JSON.stringify(body),
  })
  return { status: response.status, text: await response.text() }
}

/** Gives a function that asks Gitea to merge the pull request. */
async function openPullRequest(head) {
  // Gitea takes note of a push in the background.
  const opened = await vi.waitFor(
    async () => {
      const answer = await api('POST', 'repos/ada/app/pulls', { head, base: 'main', title: head })
      expect(answer.status, answer.text).toBe(201)
      return answer
    },
    { timeout: 30_000, interval: 500 },
  )
  return async (style) => {
    for (let tries = 0; ; tries++) {
      const answer = await api('POST', `repos/ada/app/pulls/${JSON.parse(opened.text).number}/merge`, { Do: style })
      // It checks for conflicts in the background.
      if (answer.status !== 405 || tries === 60) return answer
      await setTimeout(500)
    }
  }
}

const onMain = (path) => repo.sh(`git show main:${path}`, SERVER)
const propose = (branch) =>
  `git switch -q main; git pull -q; git switch -qc ${branch}; save AGENTS.md ${branch}; git push -qu origin ${branch}`

beforeAll(async () => {
  expect(Object.keys(networkInterfaces()), 'run this through: npm run test:hosts').toEqual(['lo'])
  repo.write('../gitea/app.ini', CONFIG)
  for (const command of [
    'migrate',
    'admin user create --username ada --password dummy-password --email ada@example.invalid --must-change-password=false',
  ]) {
    const { exitCode, all } = await repo.exec(GITEA, [...FLAGS, ...command.split(' ')])
    expect(exitCode, `${all}\nPut gitea on PATH, or name it in TEST_GITEA.`).toBe(0)
  }
  server = repo.exec(GITEA, [...FLAGS, 'web'])
  const { text } = await vi.waitFor(() => api('GET', 'version'), { timeout: 120_000, interval: 250 })
  console.log(`Gitea ${JSON.parse(text).version}`)
  expect((await api('POST', 'user/repos', { name: 'app', default_branch: 'main' })).status).toBe(201)
  await repo.sh('safety-hooks install', SERVER)
  await repo.exec(GITEA, [...FLAGS, 'admin', 'regenerate', 'hooks'])
  await repo.sh(`git init -q; git remote add origin http://ada:dummy-password@${HOST}/ada/app.git
    ssh-keygen -q -t ed25519 -N '' -C lead -f ../lead; put $POLICY "approvers: ['$(cat ../lead.pub)']"
    save AGENTS.md; save notes.md; git push -qu origin main`)
})

afterAll(async () => {
  server?.child.kill()
  await server
  repo.remove()
})

test('doctor proves the hook', async () => {
  expect(await repo.sh('git safety-hooks doctor', SERVER)).toMatch(/ok +pre-receive: .* which Gitea runs/)
})

test('a rewind is refused, whole, and logged with the name of the pusher', async () => {
  const { exitCode, stderr } = await repo.attempt('git push -f origin HEAD~:main')
  expect(exitCode).toBe(1)
  expect(stderr).toMatch(/refused \(force-push\).*Push it for review/s)
  expect(await repo.sh('logs', SERVER)).toContain('02-force-push | pre-receive, for ada, refused')
})

test('an ordinary pull request merges', async () => {
  await repo.sh('git switch -qc plain; save notes.md plain; git push -qu origin plain')
  expect((await (await openPullRequest('plain'))('rebase')).status).toBe(200)
  expect(await onMain('notes.md')).toContain('plain')
})

test('a pull request that changes a target merges only after an approval on the server', async () => {
  await repo.sh(propose('first'))
  const merge = await openPullRequest('first')
  const refused = await merge('merge')
  expect(refused.status).toBe(409)
  expect(refused.text).toMatch(/refused \(forbidden-target\).*approve first/s)
  expect(await onMain('AGENTS.md')).not.toContain('first')
  await repo.sh('git safety-hooks approve first --reason reviewed --yes', SERVER)
  expect((await merge('merge')).status).toBe(200)
  expect(await onMain('AGENTS.md')).toContain('first')
})

test('a signed approval carries one through a squash', async () => {
  await repo.sh(propose('second'))
  const merge = await openPullRequest('second')
  expect((await merge('squash')).status).toBe(409)
  await repo.sh('safety-hooks approve second --base main --key ../lead --reason reviewed --yes; git push -q')
  await vi.waitFor(() => repo.sh('test "$(git for-each-ref --points-at second refs/pull)"', SERVER), {
    timeout: 30_000,
  })
  expect((await merge('squash')).status).toBe(200)
  expect(await onMain('AGENTS.md')).toContain('second')
})
