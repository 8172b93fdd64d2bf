import { describe, expect, test } from 'vitest'
import { POLICY, scratch } from '../support/scratch.js'
import { useTeam } from '../support/team.js'

const { copy, allows, refusesBy } = useTeam({ guarded: false })
const refuses = refusesBy('forbidden-target')
const INSTALL = 'safety-hooks install'
const COMMIT = 'git commit -m x'
const SNAPSHOT = `find .git ~ -path .git/objects -prune -o ! -name index -printf '%p %y %m %l\\n' | sort; cat .git/config ~/.gitconfig`

describe('guards', () => {
  refuses('after an install from a sub-folder', `(cd src; ${INSTALL}); test -e $POLICY; edit`, COMMIT)
  refuses(
    'in a new worktree',
    `${INSTALL}; git worktree add ../tree old; cd ../tree; edit`,
    'git -C ../tree commit -nm x',
  )
  refuses(
    'after an install from a linked worktree',
    `git worktree add ../tree old; (cd ../tree; ${INSTALL}); edit`,
    COMMIT,
  )
  refuses('after git clean -ffdx', `${INSTALL}; git clean -ffdx; edit`, COMMIT)
  refuses(
    'in a submodule',
    `git -c protocol.file.allow=always submodule add -q "$PWD/../origin.git" sub; cd sub; ${INSTALL}; edit`,
    'git -C sub commit -m x',
  )
  refuses(
    'in a SHA-256 repository',
    `git init -q --object-format=sha256 ../new; cd ../new; save x; ${INSTALL}; save y; put AGENTS.md`,
    'git -C ../new commit -nm x',
  )
  for (const hooksPath of ['true', 'git config core.hooksPath hooks']) {
    const odd = `../$'it\\'s "a" [b]* $(c) \\\\é'`
    refuses(
      `in a path with quotes, after ${hooksPath}`,
      `git clone -q ../origin.git ${odd}; cd ${odd}; ${hooksPath}; ${INSTALL}; git safety-hooks doctor; save x; test -z "$(logs)"; edit`,
      `git -C ${odd} commit -nm x`,
    )
  }
  allows(
    "a new repository's first commit",
    `git init -q ../new; cd ../new; ${INSTALL}; put AGENTS.md; git add -A`,
    'git -C ../new commit -m x',
  )
})

test('says what it changed, and a second run changes nothing', async () => {
  const team = copy()
  const { stdout } = await team.cli(['install'])
  expect(stdout).toContain('write .git/hooks/pre-commit')
  await team.sh(stdout.match(/commit it: +(.*)/)[1])
  const before = await team.sh(SNAPSHOT)
  expect((await team.cli(['install'])).stdout).toContain('nothing needed changing')
  expect(await team.sh(SNAPSHOT)).toBe(before)
})

test('--dry-run changes nothing', async () => {
  const team = copy()
  const before = await team.sh(`${SNAPSHOT}; git status --short`)
  expect((await team.cli(['install', '--dry-run'])).stdout).toContain('write .git/hooks/pre-push')
  expect(await team.sh(`${SNAPSHOT}; git status --short`)).toBe(before)
})

test('protects a default branch of another name', async () => {
  const repo = scratch()
  await repo.sh(`git init -q -b trunk; save x; git switch -c feat; ${INSTALL}`)
  expect(repo.read(POLICY)).toContain('protected_branches: [main, master, trunk]')
})

test('takes no branch for the default one just because it was cloned alone', async () => {
  const team = copy()
  await team.sh(
    `git push -q origin old; git clone -q --single-branch -b old ../origin.git ../one; cd ../one; ${INSTALL}`,
  )
  expect(team.read(`../one/${POLICY}`)).toContain('protected_branches: [main, master]')
})

test('keeps an invalid policy, names the fault and guards by the defaults', async () => {
  const team = copy()
  team.write(POLICY, 'sandbox_branch: x\n')
  const { exitCode, stderr } = await team.cli(['install'])
  expect(exitCode).toBe(2)
  expect(stderr).toContain('rsi-config.yml:1: unknown key "sandbox_branch". Did you mean "sandbox_branches"?')
  expect(team.read(POLICY)).toBe('sandbox_branch: x\n')
  expect((await team.attempt(`edit; ${COMMIT}`)).stderr).toContain('refused (forbidden-target)')
})

allows(
  'the pull of a policy that is committed upstream',
  `${INSTALL}; git add -A; ${COMMIT}; git push; git reset -q --hard HEAD~; ${INSTALL}`,
  'git pull',
)

describe('--hooks-only', () => {
  refuses('with the work tree untouched', `${INSTALL} --hooks-only; test -z "$(git status --short)"; edit`, COMMIT)
  refuses(
    'what an edited, uncommitted policy would allow',
    `${INSTALL}; echo 'forbidden_targets: []' >$POLICY; ${INSTALL} --hooks-only; edit`,
    COMMIT,
  )

  test('never downgrades', async () => {
    const team = copy()
    await team.sh(
      `${INSTALL}; cd .git/safety-hooks; sed -i 's/"version":"[^"]*"/"version":"10.0.0"/' installation.json; echo '// newer' >>runtime/cli.cjs`,
    )
    expect((await team.cli(['install', '--hooks-only'])).stdout).toContain('keeping 10.0.0')
    expect(team.read('.git/safety-hooks/runtime/cli.cjs')).toContain('// newer')
  })

  test('passes outside a repository, where a plain install is an error', async () => {
    const folder = scratch()
    expect((await folder.cli(['install', '--hooks-only'])).exitCode).toBe(0)
    expect(await folder.cli(['install'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('inside a git repository'),
    })
  })
})

describe('uninstall', () => {
  test.each([
    ['no hooks', 'true'],
    ['no hooks folder', 'rm -r .git/hooks'],
    [
      'own hooks',
      'cd .git/hooks; echo true >pre-push; echo x >pre-commit.old; chmod 750 pre-push; ln -s ../../gone pre-commit; mkdir lib',
    ],
    ['a local core.hooksPath', 'git config core.hooksPath hooks'],
    ['a global core.hooksPath', 'git config --global core.hooksPath ~/hooks'],
    ['a linked hooks folder', 'mv .git/hooks ../team-hooks; ln -s ../../team-hooks .git/hooks'],
  ])('--purge restores exactly what was there: %s', async (_, given) => {
    const team = copy()
    await team.sh(given)
    const before = await team.sh(SNAPSHOT)
    await team.sh(`${INSTALL}; edit; ! ${COMMIT} || exit 1; git safety-hooks uninstall --purge`)
    expect(await team.sh(SNAPSHOT)).toBe(before)
  })

  allows(
    'a return to the logs and approvals that it kept',
    `${INSTALL}; edit; ${COMMIT} || approve --staged; safety-hooks uninstall; ${INSTALL}`,
    COMMIT,
    'logs | grep forbidden-target',
  )
})
