import { expect, test, vi } from 'vitest'
import { ON } from '../critic/helpers.js'
import { scratchRepository } from '../support/scratch.js'

const run = (repo, script, options = {}) => repo.cli(['gate', 'run', '--', 'sh', '-c', script], { env: ON, ...options })
const started = (repo) => vi.waitFor(() => repo.read('started'), { timeout: 30_000 })

test('the command gets its arguments, input, folder and a run of its own, and its exit code is passed on', async () => {
  const repo = await scratchRepository()
  const script = 'echo "$SAFETY_HOOKS_RUN_ID"; echo "$SAFETY_HOOKS_FEATURE" "${PWD##*/}" "$@"; cat; exit 7'
  const { exitCode, stdout } = await repo.cli(
    ['gate', 'run', 'wiki', '--', 'sh', '-c', script, 'sh', '--help', '--', '$x'],
    {
      env: { WIKI_MODE: 'enabled' },
      cwd: 'src',
      input: 'typed',
    },
  )
  const [runId, ...rest] = stdout.split('\n')
  expect({ exitCode, rest }).toEqual({ exitCode: 7, rest: ['wiki src --help -- $x', 'typed'] })
  expect(runId).toMatch(/^wiki-\d{8}T/)
  expect(await repo.sh(`ls .git/safety-hooks/safeguards/${runId}`)).toBe('SAFEGUARDS_LOG.txt\ncompleted\nrun.json')
})

test("the caller's run id is kept, and a run inside a run does not complete it", async () => {
  const repo = await scratchRepository()
  const list = 'ls .git/safety-hooks/safeguards/nightly-7'
  const script = `safety-hooks gate run -- printenv SAFETY_HOOKS_RUN_ID; ${list}`
  const { stdout } = await run(repo, script, { env: { ...ON, SAFETY_HOOKS_RUN_ID: 'nightly-7' } })
  expect(stdout).toBe('nightly-7\nSAFEGUARDS_LOG.txt\nrun.json')
  expect(await repo.sh(list)).toContain('completed')
})

test('a read-only evaluation runs with no flag, but promotes nothing and obeys the emergency stop', async () => {
  const repo = await scratchRepository('features: { evals: { kind: read-only-evaluation } }\n')
  const evaluate = (...command) => repo.cli(['gate', 'run', 'evals', '--', ...command])
  expect(await evaluate('echo', 'ran')).toMatchObject({ exitCode: 0, all: 'ran' })
  expect((await evaluate('safety-hooks', 'promote', 'rsi-sandbox-1')).stderr).toContain('unless EVALS_MODE=enabled')
  await repo.sh('safety-hooks gate disable --reason emergency')
  const { exitCode, all } = await evaluate('echo', 'ran')
  expect([exitCode, all.includes('emergency'), all.includes('EVALS_MODE')]).toEqual([2, true, false])
})

test('an ordinary job completes its runs whatever the gate says, so its sensor can be retired', async () => {
  const repo = await scratchRepository()
  await repo.sh('safety-hooks safeguard add retry; safety-hooks gate disable --reason emergency')
  await repo.sh('SAFETY_HOOKS_RUN_ID=first safety-hooks safeguard run -- sleep 0.3')
  const script = 'echo "$SAFETY_HOOKS_RUN_ID$SAFETY_HOOKS_FEATURE"; exit 4'
  const second = await repo.cli(['safeguard', 'run', '--', 'sh', '-c', script])
  expect(second).toMatchObject({ exitCode: 4, stdout: expect.stringMatching(/^job-\d{8}T\w+-\w{6}$/) })
  await repo.sh(`safety-hooks safeguard retire 101-retry --reached first --reached ${second.stdout} --reason quiet`)
  expect((await repo.cli(['safeguard', 'run', 'true'])).stderr).toContain('after --')
})

test("the command is told where its run's log is, even if the campaign folder was given as a relative path", async () => {
  const repo = await scratchRepository()
  const script = 'cd /; ls "$SAFETY_HOOKS_CAMPAIGN_DIR/safeguards/$SAFETY_HOOKS_RUN_ID"'
  for (const env of [ON, { ...ON, SAFETY_HOOKS_CAMPAIGN_DIR: '../campaign' }]) {
    expect((await run(repo, script, { env })).stdout).toContain('SAFEGUARDS_LOG.txt')
  }
})

test('a command that is missing, cannot start or is killed gets the exit code that a shell would give', async () => {
  const repo = await scratchRepository()
  const codeOf = async (...args) => (await repo.cli(['gate', 'run', ...args], { env: ON })).exitCode
  expect(await codeOf('--', 'no-such-program')).toBe(127)
  expect(await codeOf('--', './AGENTS.md')).toBe(126)
  expect(await codeOf('--', 'sh', '-c', 'kill -9 $$')).toBe(137)
  expect([await codeOf('true'), await codeOf('--'), await codeOf('a', 'b', '--', 'true')]).toEqual([2, 2, 2])
  expect(await repo.sh('find .git -name completed')).toBe('')
})

test.each(['INT', 'TERM', 'HUP'])('SIG%s reaches the command', async (signal) => {
  const repo = await scratchRepository()
  const running = run(repo, `trap 'exit 42' ${signal}; echo >started; while :; do sleep 0.1; done`)
  await started(repo)
  running.child.kill(`SIG${signal}`)
  expect((await running).exitCode).toBe(42)
})

test('gate disable, from another worktree, stops a run and all that it started, even what ignores SIGTERM', async () => {
  const repo = await scratchRepository()
  await repo.sh('git worktree add -q ../other')
  // The result arrives only once every process that holds the output pipe is gone.
  const running = run(repo, `(trap '' TERM; echo >started; sleep 100; echo survived) & wait`)
  await started(repo)
  await repo.sh('safety-hooks gate disable --reason "it is looping"', { cwd: '../other' })
  expect(await running).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('it is looping') })
  expect(await repo.sh('find .git -name completed')).toBe('')
})

test('a run whose own sample trips the gate may finish, however slowly the trip is written', async () => {
  const repo = await scratchRepository()
  repo.write(
    'slow.cjs',
    `const fs = require('node:fs'), { openSync } = fs
    fs.openSync = (path, ...rest) => {
      const file = openSync(path, ...rest)
      if (String(path).includes('gate-tripped')) require('node:child_process').execSync('sleep 0.3; echo >paused')
      return file
    }`,
  )
  const record = 'NODE_OPTIONS="-r ./slow.cjs" safety-hooks gate record eval --passed 0 --total 10'
  expect((await run(repo, `${record}; sleep 0.2; rm paused && exit 9`)).exitCode).toBe(9)
})
