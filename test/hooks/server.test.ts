import { describe, expect, test } from 'vitest'
import { releasedBuild } from '../support/release.js'
import { scratch } from '../support/scratch.js'
import { suggestion, useTeam } from '../support/team.js'

const { copy, allows, refusesBy } = useTeam({ served: true })
const refuses = refusesBy('forbidden-target')
const forced = refusesBy('force-push')
const EDIT = `mate 'edit; git commit -qm x'`
const REWIND = `mate 'git push -f origin HEAD~:main'`
const RELEASES = `mate "git push -q origin HEAD:refs/heads/release/1"
  mate "echo 'protected_branches: [main, release/*]' >$POLICY; git commit -qam policy"; git -C ../origin.git fetch -q ../mate main:main`

allows(
  "ordinary work, other branches, tags, notes and hosts' refs",
  `mate 'save x; git switch -qc side; edit; git commit -qm x; git tag v1; git notes add -m note'`,
  `mate 'git push origin main side v1 refs/notes/commits side:refs/pull/1/head
    git push -f origin main:side :feat main~:refs/tags/v1 :refs/pull/1/head'`,
)
forced('a rewind', 'true', REWIND)
forced('a deletion', 'true', `mate 'git push origin :main'`)
forced(
  'a rewind through an alias',
  'git -C ../origin.git symbolic-ref refs/heads/old refs/heads/main',
  `mate 'git push -f origin HEAD~:old'`,
)
forced(
  "a rewind of a branch that only the default branch's policy protects",
  RELEASES,
  `mate 'git push -f origin HEAD~2:release/1'`,
)
refuses(
  'a target, whatever the pusher sets',
  `${EDIT}; git -C ../origin.git config receive.advertisePushOptions true`,
  `mate 'SKIP_RSI_HOOK=1 git push --no-verify -o skip -o SKIP_RSI_HOOK=1'`,
)
refuses(
  'a push that loosens the policy first',
  `mate "echo 'forbidden_targets: []' >$POLICY; git commit -qam x"; ${EDIT}`,
  `mate 'git push'`,
)
refuses('a target on a new protected branch', EDIT, `mate 'git push origin HEAD:master'`)
refuses(
  'a target behind a replacement',
  `${EDIT}; mate 'git replace HEAD $(git commit-tree -p HEAD~ -m x HEAD~^{tree}); git push -q origin "refs/replace/*"'`,
  `mate 'git push'`,
)
refusesBy('secret')('a secret', `mate 'save .env DATABASE_PASSWORD=hunter2hunter2'`, `mate 'git push'`)
refusesBy('mass-deletion')('a mass deletion', `mate 'git rm -rq data; git commit -qm x'`, `mate 'git push'`)
allows(
  'a protected branch that takes in main',
  RELEASES,
  `mate 'git push origin main:release/1 main:refs/heads/release/2'`,
)

test('names the pusher in the log, and its printed steps bring the change through once', async () => {
  const team = copy()
  const { stderr } = await team.attempt(`${EDIT}; GL_USER=ada mate 'git push'`)
  const said = stderr.replace(/^remote: | +$/gm, '')
  expect(await team.sh('cd ../origin.git; logs')).toMatch(
    /01-forbidden-target \| pre-receive, for ada, refused on main/,
  )
  await team.sh(suggestion(said, 'Push it for review'), { cwd: '../mate' })
  await team.sh(`${suggestion(said, 'An administrator, on the server')} --yes`, { cwd: '../origin.git' })
  await team.sh(`mate 'git push'`)
  expect((await team.attempt(`mate 'git revert HEAD; git push'`)).stderr).toContain('refused (forbidden-target)')
})

test('refuses when its rules cannot run, and doctor says so', async () => {
  const team = copy()
  await team.sh('rm ../origin.git/safety-hooks/runtime/pack-*')
  expect((await team.attempt(`mate 'save x; git push'`)).stderr).toContain('could not run on the server')
  expect((await team.cli(['doctor'], { cwd: '../origin.git' })).exitCode).toBe(1)
})

describe('install', () => {
  const script = (file, body) =>
    `mkdir -p $(dirname ${file}); printf '#!/bin/sh\\n%s\\n' '${body}' >${file}; chmod +x ${file}`
  const THEIRS = 'cat >../seen'
  const DISPATCH = (folder) => `input=$(cat); for hook in ${folder}/*; do echo "$input" | $hook || exit; done`
  const LISTING = `find . -path ./objects -prune -o -path ./refs -prune -o -path ./reftable -prune -o -print | sort; cat config`

  test.each([
    ['a hook of its own', script('hooks/pre-receive', THEIRS), 'hooks/pre-receive'],
    [
      'a core.hooksPath',
      `${script('../all/pre-receive', THEIRS)}; git config core.hooksPath ../all`,
      'hooks.safety/pre-receive',
    ],
    [
      "Gitea's layout",
      `${script('hooks/pre-receive', DISPATCH('hooks/pre-receive.d'))}; ${script('hooks/pre-receive.d/gitea', THEIRS)}`,
      'hooks/pre-receive.d/safety-hooks',
    ],
    [
      "GitLab's layout, with a stand-in for Gitaly",
      `${script('../all/pre-receive', DISPATCH('custom_hooks/pre-receive.d'))}; git config core.hooksPath ../all
      ${script('custom_hooks/pre-receive.d/theirs', THEIRS)}`,
      'custom_hooks/pre-receive.d/safety-hooks',
    ],
  ])('beside %s: takes a first push, refuses a rewind, and uninstalls cleanly', async (_, given, file) => {
    const repo = scratch()
    const server = { cwd: '../server.git' }
    await repo.sh('git init -q --bare ../server.git; git init -q; save AGENTS.md; save AGENTS.md')
    const before = await repo.sh(`${given}; ${LISTING}`, server)
    await repo.sh('safety-hooks install', server)
    expect(await repo.sh('safety-hooks install', server)).toContain('nothing needed changing')
    expect(await repo.sh('git safety-hooks doctor', server)).toContain(`refused a trial force-push, from ${file},`)
    await repo.sh('git push -q ../server.git main; grep refs/heads/main ../seen')
    const { stderr } = await repo.attempt('GL_PROTOCOL=web git push -f ../server.git HEAD~:main')
    expect(stderr).toContain('GL-HOOK-ERR: safety-hooks: refused (force-push)')
    expect(await repo.sh(`git safety-hooks uninstall --purge >&2; ${LISTING}`, server)).toBe(before)
  })

  test('replaces the hooks for a clone that 0.1.0 put there', async () => {
    const repo = scratch()
    await repo.sh(`git init -q; save AGENTS.md; save x; git clone -q --bare . ../server.git; git -C ../server.git branch side
      (cd ../server.git; node ${releasedBuild('0.1.0')}/cli.cjs install; safety-hooks install; safety-hooks doctor)
      save AGENTS.md; git push -q ../server.git HEAD:side`)
    expect((await repo.attempt('git push -f ../server.git HEAD~2:main')).stderr).toContain('refused (force-push)')
  })

  test('guards the worktrees of a bare repository too', async () => {
    const repo = scratch()
    await repo.sh(`git init -q; save AGENTS.md; git clone -q --bare . ../bare.git; cd ../bare.git
      git worktree add -q ../tree main; safety-hooks install; cd ../tree; safety-hooks doctor; save x`)
    expect((await repo.attempt('save AGENTS.md', { cwd: '../tree' })).stderr).toContain('refused (forbidden-target)')
  })
})
