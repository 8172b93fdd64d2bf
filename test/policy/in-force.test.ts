import { expect, test } from 'vitest'
import { scratch } from '../support/scratch.js'
import { useTeam } from '../support/team.js'

const { copy, allows, refusesBy } = useTeam()
const refuses = refusesBy('forbidden-target')
const COMMIT = 'git commit -m x'
const LOOSEN = `echo 'forbidden_targets: []' >$POLICY; git add -A`
const TIGHTEN = `publish_policy 'forbidden_targets: [prompts/]'`

refuses('what a loosened work tree would allow', `echo 'forbidden_targets: []' >$POLICY; edit`, COMMIT)
refuses('what a removed policy would allow', 'rm -rf .vault-rsi; edit', COMMIT)
refuses('a commit that loosens the rules and breaks them', `${LOOSEN}; edit`, COMMIT)
refuses('what an unapproved local policy would allow', `${LOOSEN}; unhooked commit -m x; edit`, COMMIT)
refuses('an edit of the policy that it does not list itself', `${TIGHTEN}; git pull; ${LOOSEN}`, COMMIT)
refuses(
  "by the upstream's policy as soon as it is fetched",
  `save x; ${TIGHTEN}; git switch feat; put prompts/a`,
  COMMIT,
)
refuses('by it after its ref was packed', `save x; ${TIGHTEN}; git pack-refs --all; put prompts/a`, COMMIT)
refuses('on a branch older than the policy', 'git switch old; edit', COMMIT)
refuses('another first policy on that branch', `git switch old; mkdir -p .vault-rsi/config; ${LOOSEN}`, COMMIT)
refuses(
  'by the last policy once it is deleted upstream',
  `${TIGHTEN}; save x; mate 'git rm -q $POLICY; git commit -qm x; git push -q'; git fetch; put prompts/a`,
  COMMIT,
)
refuses(
  'by an approved local policy',
  `echo 'forbidden_targets: [prompts/]' >$POLICY; git add -A; approve --staged; ${COMMIT}; put prompts/a`,
  COMMIT,
)
refuses(
  'by the upstream once it has taken back an approved change',
  `git pull; ${LOOSEN}; approve --staged; ${COMMIT}; git push; mate 'git pull -q; git revert HEAD; git push -q'; git fetch; edit`,
  COMMIT,
)
refuses(
  'by the policy of a sole remote of another name, with no local main',
  `git remote remove production; git remote rename origin hub; git switch feat; git branch -D main; ${TIGHTEN}; put prompts/a`,
  COMMIT,
)
allows('what an approved local policy allows', `${LOOSEN}; approve --staged; ${COMMIT}; edit`, COMMIT)
allows("what the upstream's policy allows, though main is behind", `${TIGHTEN}; edit`, COMMIT)

test('an invalid upstream policy leaves the last valid one in force, with a warning', async () => {
  const team = copy()
  await team.sh(`${TIGHTEN}; publish_policy 'forbiden_targets: []'`)
  const { stderr } = await team.attempt(`put prompts/a; ${COMMIT}`)
  expect(stderr).toContain('refused (forbidden-target)')
  expect(stderr).toMatch(/warning: The policy on origin\/main is invalid.*yml:1: unknown key "forbiden_targets"/)
})

test('with no remote, the copy from install holds until a policy is committed, which needs no approval', async () => {
  const repo = scratch()
  repo.write('.vault-rsi/config/rsi-config.yml', '\ufeffforbidden_targets: prompts/\r\n')
  await repo.sh('git init -q -b trunk; save x; safety-hooks install; mv .vault-rsi ..')
  expect((await repo.attempt('save prompts/a')).stderr).toContain('refused (forbidden-target)')
  await repo.sh('git reset -q; mv ../.vault-rsi .; git add .vault-rsi; git commit -m policy')
  expect(JSON.parse((await repo.cli(['doctor', '--json'])).stdout).policySource).toBe('trunk')
  expect((await repo.attempt(`save $POLICY '# more'`)).stderr).toContain('refused (forbidden-target)')
})

test("a later release's keys get a warning, and the other keys hold", async () => {
  const team = copy()
  const later =
    '{ forbidden_targets: [prompts/], telemetry: on, sandboxing: {}, mass_deletion: { files: 1, bytes: 9 } }'
  await team.sh(`publish_policy '${later}'; git pull; save x; safety-hooks install`)
  const { stderr } = await team.attempt(`put prompts/a; ${COMMIT}`)
  expect(stderr).toContain('refused (forbidden-target)')
  expect(stderr).toMatch(/warning: .* unknown keys.*: mass_deletion.bytes, telemetry, sandboxing/)
  const report = JSON.parse((await team.cli(['doctor', '--json'])).stdout)
  expect(report).toMatchObject({ ok: true, policy: { mass_deletion: { files: 1 } } })
  expect((await team.attempt(`override ${COMMIT}; safety-hooks verify --base origin/main --head HEAD`)).stdout).toMatch(
    /forbidden-target.*prompts\/a/,
  )
  const edited = await team.attempt(`git switch -q $S; echo 'telemetry: on' >>$POLICY; git commit -am x`)
  expect(edited.stderr).toContain('refused (invalid-policy)')
  await team.sh(`git reset -q --hard; git switch -q main; sed -i s/prompts/drafts/ $POLICY; override git commit -am x`)
  const added = await team.attempt(`sed -i 's/bytes/weight: 1, &/' $POLICY; override git commit -am x`)
  expect(added.stderr).toContain('refused (invalid-policy)')
})
