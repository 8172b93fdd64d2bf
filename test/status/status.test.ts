import { expect, test } from 'vitest'
import { wiredRepository } from '../agents/support.js'
import { NO_HOOKS, PROJECT } from '../support/environment.mjs'
import { scratchRepository } from '../support/scratch.js'

const AGENT = `agent() { node '${PROJECT}/test/docs/agent-step.mjs' "$@"; }\n`
const statusOf = async (folder, ...more) => JSON.parse((await folder.cli(['status', '--json', ...more])).stdout)

test('a quiet night is three lines, and the next run starts without a word', async () => {
  const folder = await wiredRepository()
  await folder.sh(`${AGENT}git init -q --bare ../origin.git; git remote add origin ../origin.git
    agent 'git switch -qc feat && git commit -qam work && git push -q origin feat'`)
  expect((await folder.sh('git safety-hooks status')).split('\n')).toEqual([
    expect.stringMatching(/^Guarded: git hooks on; claude wired; snapshots on/),
    expect.stringMatching(/claude: 1 step; 1 commit on feat; made feat; pushed origin\/feat\.$/),
    expect.stringMatching(/^Nothing waits for you\. The gate has not tripped\./),
  ])
  expect((await statusOf(folder, '--since', '2999-01-01')).runs).toEqual([])
  expect((await folder.claude('SessionStart', { session_id: 's2' })).stdout).toBe('')
})

test('everything that needs an answer carries a command that runs as printed', async () => {
  const folder = await wiredRepository()
  await folder.sh(`${AGENT}
    git switch -qc 'rsi-sandbox-$x'; save AGENTS.md experiment; git switch -q main
    put AGENTS.md; SKIP_RSI_HOOK=1 git commit -qm hotfix
    echo mine >notes.md; echo 'unlink "notes.md"' >../tidy.pl
    agent 'git reset --hard'; agent 'perl ../tidy.pl'
    git safety-hooks gate disable --reason drill`)
  expect(await statusOf(folder)).toMatchObject({
    guarded: true,
    pending: [{ command: 'git reset --hard', id: expect.any(String), reason: expect.stringContaining('src/a.txt') }],
    losses: [{ paths: ['notes.md'], snapshot: expect.any(String) }],
    targets: [{ branch: 'rsi-sandbox-$x', sandbox: true, paths: ['AGENTS.md'] }],
    overrides: [{ detail: expect.stringContaining('AGENTS.md') }],
    gate: { tripped: true },
    unread: [],
  })
  const { answer } = await folder.claude('SessionStart', { session_id: 's2' })
  expect(answer.systemMessage).toContain('1 stopped command, 1 step that lost work')

  const commands = [...(await folder.sh('git safety-hooks status')).matchAll(/^ {4}(git .*)$/gm)].map(
    ([, line]) => line,
  )
  expect(commands).toHaveLength(5)
  for (const command of commands) await folder.sh(/ (undo|confirm) /.test(command) ? `${command} --yes` : command)
  expect(folder.read('notes.md')).toBe('mine\n')
  expect(await statusOf(folder)).toMatchObject({ pending: [], losses: [] })

  await folder.sh(
    `git ${NO_HOOKS} commit -qam rest; git checkout -q 'rsi-sandbox-$x' AGENTS.md; git ${NO_HOOKS} commit -qm squash`,
  )
  expect((await statusOf(folder)).targets).toEqual([])
})

test('it says what is off, and still exits 0', async () => {
  const plain = await scratchRepository()
  expect(await plain.sh('safety-hooks status')).toMatch(/^NOT GUARDED: git hooks off; no agent wired.*install/s)

  const folder = await wiredRepository()
  await folder.sh('echo {} >.claude/settings.json')
  expect(await statusOf(folder)).toMatchObject({ guarded: false, hooks: true, agents: [] })
  await folder.sh('echo 99 >.git/safety-hooks/format')
  expect(await folder.sh('safety-hooks status')).toMatch(/^NOT GUARDED.*could not read/s)
})

test('a stop that was only explained waits for nobody, and hides none that does', async () => {
  const folder = await wiredRepository()
  const check = (...options) => folder.cli(['check', ...options, '--', 'dropdb shop'])
  expect((await check('--explain')).exitCode).toBe(3)
  expect((await statusOf(folder)).pending).toEqual([])
  await check()
  await check('--explain')
  expect((await statusOf(folder)).pending).toMatchObject([{ command: 'dropdb shop' }])
})
