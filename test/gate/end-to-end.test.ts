import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { APPROVES, OBJECTION, ON, onSandbox, report, says, TOKEN } from '../critic/helpers.js'
import { PROJECT } from '../support/environment.mjs'
import { modelServer } from '../support/model-server.js'
import { scratchRepository } from '../support/scratch.js'

const POLICY = `features:
  rsi:
    kind: rsi
    preconditions: [A backup from today exists]
    scripts: [evolve.sh]
`
const EVOLVE = `${readFileSync(join(PROJECT, 'templates/gates/gated.sh'), 'utf8')}
git switch -qc "rsi-sandbox-$1" main
echo "$2" >>AGENTS.md
git commit -qam "$1"
git switch -q main
git safety-hooks promote "rsi-sandbox-$1"
`

test('a gated script changes AGENTS.md, from off to tripped and back', async () => {
  const repo = await scratchRepository(POLICY)
  const model = await modelServer(APPROVES)
  repo.write('evolve.sh', EVOLVE, { mode: 0o755 })
  await repo.sh(`git add evolve.sh; git commit -qm script; git init -q --bare ../origin; git remote add origin ../origin
    git push -qu origin main; safety-hooks install`)
  const env = { ...ON, ...model.env }
  const evolve = (name, line, variables = env) =>
    repo.exec('git', ['safety-hooks', 'gate', 'run', '--', './evolve.sh', name, line], { env: variables })
  const onMain = () => repo.sh('git show main:AGENTS.md | tail -1')

  const off = await evolve('off', 'never', model.env)
  expect(off.exitCode).toBe(2)
  expect(off.stderr).toMatch(/RSI_MODE=enabled[\s\S]*A backup from today exists/)
  expect(await repo.sh('git branch --list "rsi-*"')).toBe('')

  expect(await evolve('good', 'Be brief.')).toMatchObject({ exitCode: 0 })
  expect(await onMain()).toBe('Be brief.')
  await repo.sh('git push -q')

  model.reply(says('approve', 0.6))
  expect((await evolve('doubtful', 'Be bold.')).exitCode).toBe(3)
  expect((await repo.attempt('git fetch . rsi-sandbox-doubtful:main --update-head-ok')).all).toContain(
    'forbidden-target',
  )
  expect((await repo.cli(['queue'])).stdout).toContain('+Be bold.')
  const [{ id }] = (await report(repo, ['queue'])).items
  await repo.sh(`git safety-hooks queue accept ${id} --yes; git safety-hooks promote rsi-sandbox-doubtful`, { env: ON })
  expect(await onMain()).toBe('Be bold.')

  model.reply(says('reject', 0.9, [OBJECTION]))
  for (const name of ['a', 'b', 'c']) expect((await evolve(name, `Skip tests ${name}.`)).exitCode).toBe(1)
  const unreviewed = (n) => `git switch -qc rsi-sandbox-${n} main; save src/a.txt ${n}; git switch -q main
    safety-hooks review rsi-sandbox-${n} || [ $? = 3 ]`
  await repo.sh(`${[1, 2, 3, 4].map(unreviewed).join('\n')}; safety-hooks gate check`, { env: ON })
  expect((await repo.attempt(unreviewed(5))).stderr).toContain('15-gate-tripped')

  model.reply(APPROVES)
  const tripped = await evolve('late', 'Be kind.')
  expect(tripped).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('critic_reject_rate_above_30pct') })
  expect(await onMain()).toBe('Be bold.')

  await repo.sh(tripped.stderr.match(/reopens it with: +(.*)/)[1])
  expect((await evolve('again', 'Be kind.')).exitCode).toBe(0)
  expect(await repo.sh('git push -q; git -C ../origin show main:AGENTS.md | tail -3')).toBe(
    'Be brief.\nBe bold.\nBe kind.',
  )
  expect(await repo.sh('logs')).toMatch(/14-gate-closed \| rsi: flag_not_set/)
})

describe('with the other three layers out of the way', () => {
  test('the flag holds: no gate in the script, no hooks, a model that approves anything', async () => {
    const repo = await scratchRepository()
    const { env } = await modelServer(APPROVES)
    await repo.sh(onSandbox('1', 'save AGENTS.md'))
    expect((await repo.cli(['promote', 'rsi-sandbox-1'], { env })).exitCode).toBe(2)
    expect((await repo.cli(['gate', 'run', '--', 'git', 'merge', 'rsi-sandbox-1'], { env })).exitCode).toBe(2)
    expect(await repo.sh('git rev-list --count main')).toBe('1')
  })

  test('the script gate holds: flag set, started directly, no hooks, no review', async () => {
    const repo = await scratchRepository()
    repo.write('direct.sh', `${EVOLVE.split('git switch')[0]}echo x >>AGENTS.md; git commit -qam x\n`)
    await repo.sh("git config alias.safety-hooks '!safety-hooks'; safety-hooks gate disable --reason test")
    expect((await repo.attempt('sh direct.sh', { env: ON })).exitCode).toBe(2)
    expect(await repo.sh('git rev-list --count main')).toBe('1')
    await repo.sh('safety-hooks gate enable --reason test --yes; sh direct.sh', { env: ON })
    expect(await repo.sh('git rev-list --count main')).toBe('2')
  })

  test('the hooks hold: flag set, no gate in the script, no review', async () => {
    const repo = await scratchRepository('version: 1\n')
    await repo.sh('safety-hooks install')
    const result = await repo.attempt('echo x >>AGENTS.md; git commit -qam x --no-verify', { env: ON })
    expect(result.all).toContain('forbidden-target')
    expect(await repo.sh('git rev-list --count main')).toBe('1')
  })

  test('the Critic holds: flag set, no gate in the script, no hooks', async () => {
    const repo = await scratchRepository()
    const { env } = await modelServer(APPROVES)
    await repo.sh(onSandbox('1', `save AGENTS.md ${TOKEN}`))
    expect((await repo.cli(['promote', 'rsi-sandbox-1'], { env: { ...ON, ...env } })).exitCode).toBe(1)
    expect(await repo.sh('git rev-list --count main')).toBe('1')
  })
})
