import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useTeam } from '../support/team.js'

const { copy } = useTeam()

const NO_NODE_ON_PATH = `mkdir -p ../path; for tool in git sh cat sed tr cut date mkdir grep find dirname; do ln -sf "$(command -v $tool)" ../path; done
  PATH=$PWD/../path`
const NO_NODE = `echo /nowhere/node >.git/safety-hooks/node-path; ${NO_NODE_ON_PATH}`

test('ordinary work starts no Node', async () => {
  const team = copy()
  team.write('.git/safety-hooks/run', 'touch ../rule-ran; exit 1')
  await team.sh(`
    git pull; save x; git commit --amend -m y; git push; git push production main
    git switch feat; save y; git push; git switch -c more; save z; git push -u origin more; git tag v1; git push --tags
    git switch feat; git merge more; git cherry-pick main; git revert --no-edit HEAD; git rebase -f HEAD~3
    sed -i s/record/entry/ data/*; git commit -qam many; echo y >>src/a.txt; git stash; git stash pop
    printf 'a\\0' >image; git add image; git commit -m image; printf 'b\\0' >image; git commit -am image
    git gc -q; git branch -D more; git worktree add ../tree old; git switch $S; edit; git commit -m x; git push
    test ! -e ../rule-ran`)
  expect((await team.attempt('git switch main; edit; git commit -m x || ls ..')).stdout).toContain('rule-ran')
})

test.each([
  ['where it was at install', NO_NODE_ON_PATH],
  [
    'in a version manager',
    `mkdir -p ~/.nvm/versions/node/v20/bin; ln -s "$(command -v node)" ~/.nvm/versions/node/v20/bin; ${NO_NODE}`,
  ],
  ['behind one that is too old', `printf '#!/bin/sh\\necho v16.20.0\\n' >../bin/node; chmod +x ../bin/node`],
  ["despite the project's own NODE_OPTIONS", 'export NODE_OPTIONS=--require=./missing.cjs'],
])('Node is found %s', async (_, given) => {
  expect((await copy().attempt(`edit; ${given}; git commit -m x`)).stderr).toContain('refused (forbidden-target)')
})

test.each([
  ['no Node', NO_NODE, 'found no Node 20'],
  ['a deleted runtime', 'rm -r .git/safety-hooks/runtime', 'its program is gone'],
  ['a damaged runtime', 'echo "syntax (" >.git/safety-hooks/runtime/cli.cjs', 'could not run'],
  ['an emptied runtime', ': >.git/safety-hooks/runtime/cli.cjs', 'its program is gone'],
  ['an emptied launcher', ': >.git/safety-hooks/run', 'could not run'],
  ['a deleted state folder', 'rm -r .git/safety-hooks', 'its files are gone'],
  ['state from a newer release', 'echo 2 >.git/safety-hooks/format', 'has format 2'],
])(
  'with %s, ordinary work passes, the rest is refused with the cause, and the override is logged',
  async (_, fault, cause) => {
    const team = copy()
    const refused = await team.attempt(`${fault}; save x; edit; git commit -m x`)
    expect(refused.exitCode).toBe(1)
    expect(refused.stderr).toContain(cause)
    expect(refused.stderr).toContain('SKIP_RSI_HOOK=1')
    await team.sh(`git cat-file -e HEAD:x; ${fault === NO_NODE ? fault : 'true'}
    SKIP_RSI_REASON=$'see https://me:hunter2@host.invalid\\e[2J' override git commit -m x`)
    const log = await team.sh('logs | grep 04-override')
    expect(log).toMatch(
      /^\d{4}-\S+Z \| 04-override \| .*Tester <tester@example.invalid>, reason: see https:\/\/\[redacted\]@/,
    )
    expect(log).not.toMatch(/hunter2|\p{Cc}/u)
  },
)

test('installing again repairs an emptied launcher', async () => {
  const team = copy()
  const broken = await team.attempt('edit; : >.git/safety-hooks/run; git safety-hooks doctor')
  expect([broken.exitCode, broken.stderr]).toEqual([2, expect.stringContaining('Install it again')])
  expect((await team.attempt('safety-hooks install; git commit -m x')).stderr).toContain('refused (forbidden-target)')
})

test('damaged bytecode changes no answer, and is replaced', async () => {
  const team = copy()
  await team.sh('safety-hooks install; edit; git commit -m x || true')
  expect((await team.cli(['install'])).stdout).toContain('nothing needed changing')
  const cache = join(team.work, (await team.sh('find .git/safety-hooks/runtime -name "*.cache"')).trim())
  const whole = readFileSync(cache)
  for (const damaged of [
    whole.map((byte, at) => (at > 20_000 && at % 997 === 0 ? byte ^ 0xff : byte)),
    Buffer.from(whole).fill(0, whole.length >> 2, whole.length >> 1),
    Buffer.from(whole).fill(0xff, 0, 4),
    whole.subarray(0, whole.length >> 1),
  ]) {
    writeFileSync(cache, damaged)
    expect((await team.attempt('git commit -m x')).stderr).toContain('refused (forbidden-target)')
    expect(readFileSync(cache).equals(damaged)).toBe(false)
  }
})

test('a program whose archive lacks a part refuses, and does not pass in silence', async () => {
  const team = copy()
  await team.sh(`edit; cd .git/safety-hooks/runtime; rm -f *.cache; LC_ALL=C sed -i 's#/main.cjs"(#/mein.cjs"(#' *.bin`)
  expect((await team.attempt('git commit -m x')).stderr).toContain('they could not run')
})

test('an unwritable log changes no decision', async () => {
  const team = copy()
  await team.sh('rm -rf .git/safety-hooks/safeguards; touch .git/safety-hooks/safeguards; edit')
  expect((await team.attempt('git commit -m x')).stderr).toContain('refused (forbidden-target)')
  await team.sh('override git commit -m x')
})
