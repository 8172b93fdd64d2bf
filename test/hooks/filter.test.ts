import { expect, test } from 'vitest'
import { HOOK_SCRIPTS } from '../support/environment.mjs'
import { useTeam } from '../support/team.js'

const { copy, refusesBy } = useTeam()

refusesBy('forbidden-target')(
  'by the policy in force in a copy, whose modification times say nothing',
  `git pull -q; git pack-refs --all; git switch -q feat; save x; publish_policy 'forbidden_targets: [src/]'
  git pack-refs --all; cp -r . ../copy; touch -d '1 hour' ../copy/.git/safety-hooks/checked`,
  'cd ../copy; save src/a.txt',
)

test('a reader that stops early is not complained of', async () => {
  const commit = 'commit refs/long\ncommitter T <t@example.invalid> 0 +0000\ndata 0\n'
  const team = copy()
  await team.sh('git fast-import --quiet', { input: `${commit}from refs/heads/main^0\n${commit.repeat(2_000)}` })
  team.write('.git/safety-hooks/run', 'exit 20')
  const { exitCode, stderr } = await team.attempt(
    `trap '' PIPE; echo $(git rev-parse main refs/long) refs/heads/main | ${HOOK_SCRIPTS}/reference-transaction prepared`,
  )
  expect([exitCode, stderr]).toEqual([0, ''])
})

test('where the command cannot be seen, a mirror push shows by its refs', async () => {
  const team = copy()
  team.write('../blind/pre-push', '#!/bin/sh\nexec sh .git/safety-hooks/run hook pre-push "$@"\n', { mode: 0o755 })
  const push = 'git -c hook.pre-push.enabled=false -c core.hooksPath=../blind push'
  await team.sh(`git switch -q feat; git branch -qD main; save x; ${push} origin feat; ${push} origin feat`)
  expect((await team.attempt(`${push} --mirror origin`)).stderr).toContain('This would delete main on origin')
  // The filter's parent is no git here, which is all that it learns where it is denied the process list.
  team.write('.git/safety-hooks/run', 'exit 20')
  expect(
    (await team.exec('bash', [], { input: `${HOOK_SCRIPTS}/pre-push origin nowhere </dev/null; exit` })).exitCode,
  ).toBe(1)
})
