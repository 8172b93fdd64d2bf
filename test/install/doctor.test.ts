import { expect, test } from 'vitest'
import { scratch } from '../support/scratch.js'
import { useTeam } from '../support/team.js'

const { copy } = useTeam()

test.each(['main', '$S'])('on %s it shows the policy, sees each hook refuse, and changes nothing', async (branch) => {
  const team = copy()
  const STATE = 'git for-each-ref; git status --short; git count-objects; logs'
  const before = await team.sh(`git switch -q ${branch}; put x; ${STATE}`)
  const { exitCode, stdout } = await team.cli(['doctor'], { env: { SKIP_RSI_HOOK: '1' } })
  expect(stdout).toContain('Policy in force, from origin/main')
  expect(stdout.match(/^ok +\S+: refused a trial/gm)).toHaveLength(3)
  expect(exitCode).toBe(0)
  expect(await team.sh(STATE)).toBe(before)
})

test('it passes before the first commit', async () => {
  const repo = scratch()
  await repo.sh('git init -q; safety-hooks install')
  expect(JSON.parse((await repo.cli(['doctor', '--json'])).stdout)).toMatchObject({
    ok: true,
    policySource: 'the copy taken at install',
  })
})

test.each([
  ['rm .git/hooks/pre-push', 'pre-push'],
  ['chmod -x .git/hooks/pre-commit', 'pre-commit'],
  [`sed -i '3i exit 0' $(find .git -name reference-transaction)`, 'reference-transaction'],
  ['git config core.hooksPath elsewhere', 'pre-commit'],
  ['rm -r .git/safety-hooks/runtime', 'runtime'],
  ['rm .git/safety-hooks/runtime/pack-*', 'pre-push'],
  ['rm -r .git/hooks.safety', 'config'],
  ['safety-hooks uninstall', 'runtime'],
])('after %s, its fix mends the fault', async (damage, name) => {
  const team = copy()
  await team.sh(damage)
  const { exitCode, stdout } = await team.cli(['doctor', '--json'])
  expect(exitCode).toBe(1)
  await team.sh(JSON.parse(stdout).checks.find((check) => check.name === name && check.status === 'fault').fix)
  expect((await team.cli(['doctor'])).exitCode).toBe(0)
})
