import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { SHELL_CALLS } from './agents/support.js'
import { PROJECT } from './support/environment.mjs'
import { claudeResult, standInClaude } from './support/model-server.js'
import { releasedBuild } from './support/release.js'
import { createScratch } from './support/scratch.js'

// The real 0.1.0 installs, wires and fills a repository. Then it and this version are asked the same questions.
// Nothing here may follow the source: it is what users of that release have stored and have written programs against.

const SETTINGS = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  cursor: '.cursor/hooks.json',
  copilot: '.github/hooks/safety-hooks.json',
}

const INSTALL = `
git init -q --bare ../origin.git; git init -q; git remote add origin ../origin.git
seq 20 >AGENTS.md; put src/a.ts; put 00-Meta/plan.md; put .claude/settings.json '{ "model": "mine" }'
git add -A; git commit -qm first
printf '#!/bin/sh\\ntouch ../own-hook-ran\\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
old install ${Object.keys(SETTINGS)
  .map((agent) => `--agent ${agent}`)
  .join(' ')}
cat >>$POLICY <<END
guard:
  rules:
    - { command: make confirmed, verdict: needs-confirm }
    - { command: make rejected, verdict: needs-confirm }
    - { command: make nuke, verdict: block, reason: It empties the cache }
features:
  rsi: { kind: rsi, scripts: [evolve.sh] }
END
printf '#!/bin/sh\\ngit safety-hooks gate check rsi || exit 2\\n' >evolve.sh
old guardian config set auto_review.enabled false; old safeguard add retry-exhausted
git add -A; SKIP_RSI_HOOK=1 git commit -qm guard; git push -qu origin main`

const FILL = `
id_of() { old check --json -- "$1" | sed -n 's/.*"id": *"\\([0-9a-f]*\\)".*/\\1/p'; }
old confirm --yes "$(id_of 'make confirmed')"; old reject "$(id_of 'make rejected')"
git switch -qc rsi-sandbox-queued; save 00-Meta/plan.md queued; git switch -qc rsi-sandbox-approved main
save AGENTS.md approved; git switch -q main
old approve rsi-sandbox-approved --reason reviewed --yes; old review rsi-sandbox-queued || test $? = 3
put 00-Meta/plan.md; if git commit -qm refused; then exit 1; fi; git reset -q --hard
old safeguard fire retry-exhausted 'gave up'
old gate record eval --passed 9 --total 10; old gate disable --reason 'too many reverts'
old guardian oracle add 'Close every handle' --category bug
echo unsaved >>src/a.ts`

/** Each with the exit code that 0.1.0 gives. */
const QUESTIONS = {
  'log --json': 0,
  'census --json': 0,
  'gate status --json': 0,
  'gate check rsi --json': 2,
  'queue list --json': 0,
  'guardian status s1 --json': 0,
  'guardian config show --json': 0,
  'guardian oracle list --json': 0,
  'guardian oracle search handle --json': 0,
  'guardian respond --all --json': 0,
  'verify --base main --head rsi-sandbox-queued --json': 0,
  'verify --base main --head rsi-sandbox-queued --branch feature --json': 1,
  'review rsi-sandbox-queued --json': 3,
  'check --json ls': 0,
  'check --json make confirmed': 0,
  'check --json make rejected': 1,
  'check --json make nuke': 1,
  'check --json git restore src/a.ts': 3,
  'approve rsi-sandbox-queued --reason unsure': 3,
  'no-such-command': 2,
}

const LIBRARY_CALLS = `
const library = require(process.argv[1])
const campaignDir = require('node:path').resolve('.git/safety-hooks')
async function ask() {
  return {
    exports: Object.fromEntries(Object.entries(library).map(([name, value]) => [name, typeof value])),
    inventory: Object.fromEntries(library.SAFEGUARD_INVENTORY.map((sensor) => [sensor.name, sensor])),
    allowed: await library.checkCommand('ls'),
    blocked: await library.checkCommand('make nuke', { cwd: '.' }),
    gate: await library.checkGate('rsi'),
    review: await library.reviewChange({ branch: 'rsi-sandbox-queued' }),
    logged: library.safeguardTriggered('101-retry-exhausted', 'again', { campaignDir, runId: 'nightly' }) ?? null,
    fired: library.census([campaignDir], { workTree: '.' }).rows.find(({ name }) => name === '101-retry-exhausted'),
  }
}
ask().then((answers) => console.log(JSON.stringify(answers)))`

/** Sentences may be reworded, and the clock moves. */
const CHANGING = /^(reason|message|next|detail|fix|summary|missingModel|lastFired)$/

/** What a later version must still give. It may add fields anywhere, and rows to a list of named things. */
function promised(value, key = '') {
  if (Array.isArray(value)) {
    const items = value.map((item) => promised(item))
    return value[0]?.name ? expect.arrayContaining(items) : items
  }
  if (value && typeof value === 'object')
    return expect.objectContaining(Object.fromEntries(Object.entries(value).map(([k, v]) => [k, promised(v, k)])))
  return typeof value === 'string' && CHANGING.test(key) ? expect.any(String) : value
}

const repo = createScratch()
afterAll(repo.remove)
let released = ''
const restore = (name) => repo.sh(`rm -rf work; cp -a ${name} work`, { cwd: '..' })
const asOld = (script, env = {}) =>
  repo.sh(`old() { node "$OLD/cli.cjs" "$@"; }; ${script}`, { env: { OLD: released, ...env } })

/** Runs the command that the committed settings hold for an event, as the agent would. */
function runWired(agent, event, payload) {
  const [entry] = JSON.parse(repo.read(SETTINGS[agent])).hooks[event]
  return repo.exec('sh', ['-c', entry.hooks?.[0].command ?? entry.command ?? entry.bash], {
    input: JSON.stringify(payload),
  })
}

beforeAll(async () => {
  released = releasedBuild('0.1.0')
  await asOld(INSTALL + FILL)
  const edit = { tool_name: 'Write', tool_input: { file_path: join(repo.work, 'src/a.ts'), content: 'a\n' } }
  for (const [event, fields] of Object.entries({ SessionStart: { source: 'startup' }, PostToolUse: edit }))
    await runWired('claude', event, { session_id: 's1', cwd: repo.work, hook_event_name: event, ...fields })
  const suggestions = ['Close the handle', 'Cache the result'].map((text) => ({
    text,
    category: 'bug',
    file: 'src/a.ts',
    line: 1,
  }))
  const { env } = standInClaude(repo, claudeResult({ suggestions }))
  await asOld('old guardian review; old guardian respond 1; cp -a . ../filled', env)
  await repo.sh('safety-hooks install; cp -a . ../upgraded')
})

test('0.1.0 has stored every kind of state', async () => {
  await restore('filled')
  const stored = await repo.sh('cd .git/safety-hooks; find . -type f')
  for (const name of [
    'approvals.jsonl',
    'gate.json',
    'gate-tripped.jsonl',
    'queue/',
    'guard-memory/',
    'agents/originals.json',
    'guardian/sessions/',
    'guardian/oracle.jsonl',
    'guardian/reviews.jsonl',
    'guardian/feedback.jsonl',
    'safeguards/',
  ])
    expect(stored).toContain(`./${name}`)
})

test('installing again changes no tracked file and no record', async () => {
  const RECORDS = `git status --porcelain; git diff; cd .git/safety-hooks
    find format approvals.jsonl gate* queue guard-memory guardian safeguards agents/originals.json -type f -exec cksum {} + | sort`
  await restore('filled')
  const before = await repo.sh(RECORDS)
  await restore('upgraded')
  expect(await repo.sh(RECORDS)).toBe(before)
  expect(await repo.sh('git safety-hooks --version')).toBe(await repo.sh('safety-hooks --version'))
})

test('commands and the library give the exit codes and the fields that they gave', async () => {
  async function askAll(dist) {
    const given = {}
    for (const [question, code] of Object.entries(QUESTIONS)) {
      const { exitCode, stdout, all } = await repo.exec(process.execPath, [
        join(dist, 'cli.cjs'),
        ...question.split(' '),
      ])
      expect(exitCode, `${dist}: ${question}\n${all}`).toBe(code)
      if (question.includes('--json')) given[question] = JSON.parse(stdout)
      // Each stop gets a new id.
      if (question.startsWith('check')) given[question].id = typeof given[question].id
    }
    const library = await repo.exec(process.execPath, ['-e', LIBRARY_CALLS, join(dist, 'index.cjs')])
    expect(library.exitCode, library.all).toBe(0)
    return { ...given, library: JSON.parse(library.stdout) }
  }
  await restore('filled')
  const before = await askAll(released)
  await restore('upgraded')
  const after = await askAll(join(PROJECT, 'dist'))
  for (const question of Object.keys(before)) expect(after[question], question).toEqual(promised(before[question]))
})

test('doctor finds no fault, and the policy means what it meant', async () => {
  await restore('filled')
  const { policy, policySource } = JSON.parse(await asOld('old doctor --json'))
  await restore('upgraded')
  const report = JSON.parse((await repo.cli(['doctor', '--json'])).stdout)
  expect(report.checks.filter(({ status }) => status === 'fault')).toEqual([])
  expect(report).toEqual(promised({ ok: true, policy, policySource }))
  await repo.sh('save CLAUDE.md; save .env DATABASE_PASSWORD=hunter2hunter2')
})

test('the hooks still refuse, honour the old approval once, and run the earlier hook', async () => {
  await restore('upgraded')
  await repo.sh('rm ../own-hook-ran; git merge -q rsi-sandbox-approved; save x; test -e ../own-hook-ran; git push -q')
  const { stderr } = await repo.attempt('git merge rsi-sandbox-queued')
  expect(stderr).toContain('refused (forbidden-target)')
})

test.each(Object.keys(SETTINGS))("%s's committed wiring reaches the new guard", async (agent) => {
  await restore('upgraded')
  const call = (command) => runWired(agent, ...SHELL_CALLS[agent](repo.work, command))
  expect((await call('make nuke')).stdout).toMatch(/"deny".*It empties the cache|It empties the cache.*"deny"/s)
  expect(await call('ls')).toMatchObject({ exitCode: 0, stdout: expect.not.stringContaining('deny') })
})

test('doctor says that wiring the agents again would cover more, and that replaces the old entries', async () => {
  await restore('upgraded')
  const agentChecks = async () =>
    JSON.parse((await repo.cli(['doctor', '--json'])).stdout).checks.filter(
      ({ name }) => name.slice('agent '.length) in SETTINGS,
    )
  const checks = await agentChecks()
  expect(checks.map(({ fix }) => fix)).toEqual(
    Object.keys(SETTINGS).map((agent) => `git safety-hooks install --agent ${agent}`),
  )
  await repo.sh(`safety-hooks install --agent ${Object.keys(SETTINGS).join(' --agent ')}`)
  for (const file of Object.values(SETTINGS)) expect(repo.read(file)).not.toContain('git_dir')
  expect(JSON.parse(repo.read(SETTINGS.claude)).model).toBe('mine')
})

test('uninstall puts back the hook that 0.1.0 moved', async () => {
  await restore('upgraded')
  await repo.sh(
    'safety-hooks uninstall; grep own-hook-ran .git/hooks/pre-commit; test ! -e .git/hooks.safety; save AGENTS.md',
  )
})
