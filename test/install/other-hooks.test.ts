import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { useTeam } from '../support/team.js'

const { copy, allows, refusesBy } = useTeam({ guarded: false })
const refuses = refusesBy('forbidden-target')
const INSTALL = 'safety-hooks install'
const COMMIT = 'git commit -m x'
const hook = (file, body) =>
  `mkdir -p "$(dirname ${file})"; printf '#!/bin/sh\\n%s\\n' '${body}' >${file}; chmod +x ${file}`
const has = (program) => execFileSync('sh', ['-c', `command -v ${program} || true`]).length > 0

describe.each([
  ["git's own folder", '.git/hooks', 'true'],
  ['a local core.hooksPath', 'tools/hooks', 'git config core.hooksPath tools/hooks'],
  ['a global core.hooksPath', '~/hooks', `git config --global core.hooksPath '~/hooks'`],
])('hooks in %s', (_, folder, configure) => {
  const withHook = (name, body) => `${configure}; ${hook(`${folder}/${name}`, body)}`

  test('get the arguments, input and parent that git gives', async () => {
    const record = 'echo "$(basename "$0") $* $(ps -o comm= -p $PPID)" >>../calls; cat >>../calls'
    const hooks = ['pre-commit', 'commit-msg', 'pre-push', 'reference-transaction'].map((name) =>
      withHook(name, record),
    )
    const work = `export GIT_AUTHOR_DATE='1800000000 +0000' GIT_COMMITTER_DATE='1800000000 +0000'; save x; git push -q
      for n in $(seq 40); do echo "create refs/heads/many-$n HEAD"; done | git update-ref --stdin; cat ../calls`
    const calls = (install) => copy().sh(`${hooks.join('; ')}; ${install} >/dev/null; ${work}`)
    const without = await calls('true')
    expect(without).toContain('refs/heads/many-40')
    expect(await calls(INSTALL)).toBe(without)
  })

  test('can still refuse', async () => {
    const result = await copy().attempt(`${withHook('pre-commit', 'echo mine; exit 7')}; ${INSTALL}; save x`)
    expect(result).toMatchObject({ exitCode: 1, stderr: 'mine' })
  })

  allows(
    'a hook that finds its neighbour',
    `${withHook('pre-commit', '. "$(dirname "$0")/lib"')}; ${withHook('lib', 'touch ../ran')}; ${INSTALL}; put x`,
    COMMIT,
    'test -e ../ran',
  )
  refuses('a target', `${withHook('pre-commit', 'true')}; ${INSTALL}; edit`, COMMIT)
  refuses('a push to ourselves', `${configure}; ${INSTALL}; git switch -c $S; edit; ${COMMIT}`, 'git push . $S:main')
})

allows(
  'a core.hooksPath that changes after the install',
  `git config core.hooksPath one; ${INSTALL}; save y; ${hook('two/pre-commit', 'touch ../ran')}; git config core.hooksPath two; put x`,
  COMMIT,
  'test -e ../ran',
)
allows(
  'lines that were appended to our hook',
  `${INSTALL}; echo 'touch ../ran' >>.git/hooks/pre-commit; ${INSTALL}; put x`,
  COMMIT,
  'test -e ../ran',
)
refuses(
  "after the user's own include",
  `git config core.hooksPath one; ${INSTALL}; git config include.path ../.gitconfig; edit`,
  COMMIT,
)

allows(
  "a dispatcher's folder that is made after the install",
  `${hook('.git/hooks/pre-commit', '"$0".d/one')}; ${INSTALL}; ${hook('.git/hooks/pre-commit.d/one', 'touch ../ran')}; put x`,
  COMMIT,
  'test -e ../ran',
)

describe('husky', () => {
  const HUSKY = `husky; echo 'touch ../ran' >.husky/pre-commit; echo 'cp "$1" ../message' >.husky/commit-msg`
  const RAN = 'test -e ../ran; grep x ../message'
  const MOVED = `git clone -q ../origin.git ../here; cd ../here; ${HUSKY}; ${INSTALL}; cd ..; mv here there; cd there`
  allows('its hooks after it runs again', `${HUSKY}; ${INSTALL}; husky; put x`, COMMIT, RAN)
  allows('its hooks when it arrives later', `${INSTALL}; ${HUSKY}; put x`, COMMIT, RAN)
  allows(
    'its hooks after uninstall',
    `${INSTALL}; ${HUSKY}; save y; rm ../ran; safety-hooks uninstall; edit`,
    COMMIT,
    RAN,
  )
  refuses('after it runs again, with HUSKY=0', `${HUSKY}; ${INSTALL}; husky; edit`, 'HUSKY=0 git commit -nm x')
  refuses('when it arrives later', `${INSTALL}; ${HUSKY}; edit`, COMMIT)
  refuses('when it came later and its folder is gone', `${INSTALL}; ${HUSKY}; save y; git clean -ffdx; edit`, COMMIT)
  refuses(
    'in a new worktree',
    `${HUSKY}; ${INSTALL}; git worktree add ../tree old; cd ../tree; edit`,
    'git -C ../tree commit -m x',
  )
  const FOR_CLAUDE = `git clone -q ../origin.git ../here; cd ../here; touch CLAUDE.md; ${HUSKY}; ${INSTALL}`
  test("Claude Code's repository gets no includeIf, also after an earlier install, and uninstall leaves nothing", async () => {
    const { sh } = copy()
    const before = await sh(`${HUSKY} >/dev/null; cat .git/config`)
    expect(await sh(`${INSTALL} >/dev/null; git config --list`)).toContain('includeif')
    expect(await sh(`${INSTALL} --agent claude >/dev/null; git config --list`)).not.toContain('includeif')
    expect(await sh('safety-hooks uninstall >/dev/null; cat .git/config')).toBe(before)
  })
  refuses(
    'with no includeIf, in a moved folder',
    `${FOR_CLAUDE}; cd ..; mv here there; cd there; edit`,
    'git -C ../there commit -m x',
  )
  refuses(
    'with no includeIf, in a worktree',
    `${FOR_CLAUDE}; git worktree add ../tree -b side; cd ../tree; edit`,
    'git -C ../tree commit -m x',
  )
  allows(
    'with no includeIf, a copy that takes up its own hooks',
    `${FOR_CLAUDE}; cp -a . ../there; cd ../there; put x`,
    'git -C ../there commit -m x',
    'git -C ../there config core.hooksPath | grep /there/',
  )
  refuses('in a moved folder', `${MOVED}; edit`, 'git -C ../there commit -m x')
  refuses(
    "in a moved folder's new worktree",
    `${MOVED}; git worktree add ../tree -b side; cd ../tree; edit`,
    'git -C ../tree commit -m x',
  )
})

describe('lefthook', () => {
  const LEFTHOOK = `printf '%s: { commands: { note: { run: "echo %s >>../ran" } } }\\n' pre-commit commit pre-push push >lefthook.yml; lefthook install`
  allows(
    'its hooks',
    `${LEFTHOOK}; ${INSTALL}; put x`,
    `${COMMIT}; git push`,
    `test "$(echo $(cat ../ran))" = 'commit push'`,
  )
  allows(
    'its hooks, once each, after it has evicted ours twice',
    `${INSTALL}; ${LEFTHOOK}; save y; lefthook install; save z; rm ../ran; put x`,
    COMMIT,
    'test $(cat ../ran) = commit; logs | grep 07-hook-mended; git safety-hooks doctor',
  )
  refuses('a commit right after it has evicted us', `${LEFTHOOK}; ${INSTALL}; lefthook install; edit`, COMMIT)
  refusesBy('force-push')(
    'a force-push after it has evicted us',
    `${INSTALL}; ${LEFTHOOK}; git commit --amend -m y`,
    'git push -f',
  )
  refusesBy('force-push')(
    'a force-push after it has re-synced during a commit',
    `${LEFTHOOK}; ${INSTALL}; sleep 1; echo '# changed' >>lefthook.yml; git commit --amend -m y`,
    'git push -f',
  )
})

describe.runIf(has('pre-commit'))('Python pre-commit', () => {
  const CONFIG = `{repos: [{repo: local, hooks: [{id: note, name: note, language: system, entry: 'sh -c \\"echo commit >>../ran\\"'}]}]}`
  const PRE_COMMIT = `echo "${CONFIG}" >.pre-commit-config.yaml; pre-commit install`
  const OWN = hook('.git/hooks/pre-commit', 'echo own >>../ran')
  const RAN_TWICE = `test "$(echo $(cat ../ran))" = 'own commit own commit'; git safety-hooks doctor`
  allows(
    'its hook and its legacy one after it reinstalls',
    `${OWN}; ${PRE_COMMIT}; ${INSTALL}; pre-commit install`,
    'save x; save y',
    RAN_TWICE,
  )
  allows(
    'its hook and an earlier one when it arrives later',
    `${OWN}; ${INSTALL}; ${PRE_COMMIT}`,
    'save x; save y',
    RAN_TWICE,
  )
  refuses('a target after it reinstalls with -f', `${PRE_COMMIT}; ${INSTALL}; pre-commit install -f; edit`, COMMIT)
})

describe.runIf(has('git-lfs'))('Git LFS', () => {
  const LARGE = `git remote set-url origin "file://$PWD/../origin.git"; git lfs track '*.bin'; git add .gitattributes; save large.bin`
  const UPLOADED = 'find ../origin.git/lfs/objects -type f | grep .'
  allows('its uploads', `git lfs install; ${INSTALL}; ${LARGE}`, 'git push', UPLOADED)
  allows(
    'its uploads when first used after the install',
    `git lfs install --skip-repo; ${INSTALL}; ${LARGE}`,
    'git push',
    UPLOADED,
  )
  allows(
    'its uploads after it overwrites our hook',
    `${INSTALL}; git lfs install --force; ${LARGE}`,
    'git push',
    `${UPLOADED}; git safety-hooks doctor`,
  )
  allows(
    'its uploads after it overwrites our hook beside husky',
    `husky; ${INSTALL}; git lfs install --force; ${LARGE}`,
    'git push',
    `${UPLOADED}; git safety-hooks doctor`,
  )
  const STEPS = { husky: 'husky', LFS: 'git lfs install || git lfs install --skip-repo', ours: INSTALL }
  for (const order of ['husky LFS ours', 'LFS husky ours', 'ours husky LFS', 'LFS ours husky', 'husky ours LFS']) {
    const steps = order.split(' ').map((name) => STEPS[name])
    allows(`its uploads beside husky: ${order}`, `${steps.join('; ')}; ${LARGE}`, 'git push', UPLOADED)
  }
  test("uploads nothing when husky's hook refuses", async () => {
    const team = copy()
    await team.sh(`git lfs install; husky; echo false >.husky/pre-push; ${INSTALL}; ${LARGE}`)
    expect((await team.attempt('git push')).exitCode).toBe(1)
    expect((await team.attempt(UPLOADED)).exitCode).toBe(1)
  })
})
