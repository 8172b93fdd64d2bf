import { describe, expect, test } from 'vitest'
import { parsePolicy } from '../../src/policy/parse.js'
import { useTeam } from '../support/team.js'

// The lead is an approver, and the server and both clones are guarded. `wording` holds a signed edit of line 20.
const SET_UP = `
for name in lead stranger; do ssh-keygen -q -t ed25519 -N '' -C $name@example.invalid -f ../work/.git/$name; done
git pull -q; echo "approvers: ['$(cat .git/lead.pub)']" >>$POLICY; override git commit -qam approvers; git push -q
mate 'git pull -q; safety-hooks install --hooks-only'; (cd ../origin.git; safety-hooks install)
git switch -qc wording; edit; approve --staged --key .git/lead; git commit -qm wording; git push -qu origin wording
mate 'git fetch -q'
`
const { copy } = useTeam({ setUp: SET_UP })

const WORDS = `
KEYS=$PWD/.git
sign() { approve "$@" --key $KEYS/lead; }
verify() { git safety-hooks verify --base origin/main --head "\${1:-HEAD}"; }
`
function team() {
  const copied = copy()
  return {
    ...copied,
    sh: (script, options) => copied.sh(WORDS + script, options),
    attempt: (script, options) => copied.attempt(WORDS + script, options),
  }
}

describe('a signed approval passes a teammate and the server, after main has changed the same file', () => {
  const MOVED = `git switch -q main; edit 3; sign --staged; git commit -qm other; git push -q; cd ../mate; git pull -q`
  test.each([
    ['a merge', 'verify origin/wording; git merge origin/wording'],
    ['a squash', 'git merge --squash origin/wording; git commit -m wording'],
    ['a rebase', 'git switch wording; git rebase main; verify; git switch main; git merge wording'],
    ['a cherry-pick', 'git cherry-pick origin/wording'],
  ])('%s', (_, merge) =>
    team().sh(`${MOVED}; ${merge}; git push; test $(git show origin/main:AGENTS.md | grep -c edited) = 3`),
  )
})

test('it passes where the signed content itself never arrived, but not with an edit of main undone', async () => {
  const { sh, attempt } = team()
  await sh(`git switch -qc fresh main; edit 15; sign --staged; git commit -qm one; edit 16; sign --staged; git commit -qm two
    git switch -q main; edit 3; sign --staged; git commit -qm other; git push -q
    git switch -q fresh; git rebase -q main; git push -q origin fresh; cd ../mate; git fetch -q; verify origin/fresh`)
  const undone = await attempt(
    'cd ../mate; git switch -q fresh; edit 3 3; unhooked commit -q --amend --no-edit; verify',
  )
  expect(undone.stdout).toContain('signed for other content')
  await sh(
    'git switch -q main; git merge --squash fresh; git commit -qm both; git merge --squash wording; git commit -qm wording; git push',
  )
})

test('it passes a test fixture that looks like a secret', async () => {
  const { sh, attempt } = team()
  await sh('ssh-keygen -q -t ed25519 -N "" -f fixture; git add fixture')
  expect((await attempt('git commit -m x')).stderr).toContain('refused (secret)')
  await sh(
    'sign --staged; git commit -qm x; git push -q; cd ../mate; git fetch -q; verify origin/wording; git merge --squash origin/wording; git commit -m x; git push',
  )
})

test("a team's week stops only where a review is due", async () => {
  const week = team()
  await week.sh(
    `cd ../mate; git switch -qc rsi-sandbox-2; edit 5; git commit -qm rule; git rm -rq data; git commit -qm tidy; git push -qu origin HEAD`,
  )
  const waiting = await week.attempt('cd ../mate; verify')
  expect(waiting.exitCode).toBe(1)
  expect(waiting.stdout).toContain("AGENTS.md may be merged only with an approver's signature.")
  expect(waiting.stdout).toContain('approve rsi-sandbox-2 --key FILE')

  const said = await week.sh('git fetch -q; echo mine >>src/a.txt; sign rsi-sandbox-2')
  await week.sh(said.match(/Push it: (.*)/)[1])
  expect(await week.sh('cd ../mate; git pull -q; verify')).toContain(
    'approved by lead@example.invalid: AGENTS.md, data/',
  )
  // The change comes before its approval, and a clone that picks only the change cannot push it.
  await week.sh('cd ../mate; git switch -q main; save x; git cherry-pick main..rsi-sandbox-2~')
  expect((await week.attempt('cd ../mate; git push')).stderr).toContain('refused (forbidden-target, mass-deletion)')
  await week.sh('cd ../mate; git cherry-pick rsi-sandbox-2; git push')
  await week.sh(
    'git switch -q main; git pull; git switch -q feat; git merge main; git push; git push production main; grep mine src/a.txt',
  )
})

describe('counts for nothing, and says why', () => {
  const FILE = '.vault-rsi/approvals/*.json'
  const AMEND = 'git add -A; unhooked commit -q --amend --no-edit'
  const OTHER = 'git switch -qc other main; edit 5'
  const LANDED = `git push -q origin wording:main; git switch -q main; git pull -q`
  test.each([
    ['a further edit', 'edit 19; unhooked commit -qm more', 'signed for other content of AGENTS.md'],
    ['an altered file', `sed -i s/reviewed/checked/ ${FILE}; ${AMEND}`, 'altered or renamed after it was signed'],
    [
      "another approval's signature",
      `${OTHER}; sign --staged; git show wording:$(git ls-tree -r --name-only wording .vault-rsi/approvals) >../first
      sed -i "s|\\"signature.*|$(grep -o '"signature.*' ../first | sed 's/\\\\/&&/g')|" ${FILE}; git add -A; unhooked commit -qm x`,
      'it was altered after it was signed',
    ],
    ['a damaged file', `echo x >>$(echo ${FILE}); ${AMEND}`, 'is no approval that this release can read'],
    [
      'an unlisted key',
      `${OTHER}; approve --staged --key $KEYS/stranger; git commit -qm x`,
      "is not listed in the policy's approvers",
    ],
    [
      'a key that the same change lists',
      `${OTHER}; echo "approvers: ['$(cat $KEYS/stranger.pub)']" >$POLICY; git add $POLICY; approve --staged --key $KEYS/stranger; git commit -qm x`,
      'listed only by this same change',
    ],
    [
      'a second use after a revert',
      `${LANDED}; git revert -n HEAD; sign --staged; git commit -qm undo; git push -q; git switch -qc again; unhooked cherry-pick wording`,
      'it has been used once already',
    ],
    [
      'one from another repository',
      `${OTHER}; git reset -q --hard; git init -q ../else; git archive main | tar -xC ../else
      (cd ../else; git add -A; git commit -qm start; edit 5; safety-hooks approve --staged --key $KEYS/lead --reason x --yes; git diff --cached >../patch)
      git apply --index ../patch; unhooked commit -qm x`,
      'it was signed in another repository',
    ],
  ])('%s', async (_, given, why) => {
    const { sh, attempt } = team()
    await sh(given)
    for (const command of [
      'verify',
      'unhooked push origin HEAD:main',
      'cd ../mate; git pull -q; git pull --no-edit ../work HEAD',
    ]) {
      const result = await attempt(command)
      expect(result.all).toContain(why)
      expect(result.exitCode).not.toBe(0)
    }
  })
})

test('an approval that an editor has saved again still counts', () =>
  team().sh(`file=$(echo .vault-rsi/approvals/*); node -e 'fs.writeFileSync(process.argv[1], "\\ufeff" + JSON.stringify(require(process.argv[1]), null, 2).replaceAll("\\n", "\\r\\n"))' ./$file
    git commit -qam saved; verify`))

test('spent approvals are dropped without a conflict, and still pass a server that lags behind', async () => {
  const { sh } = team()
  await sh(`git push -q production main; (cd ../live.git; safety-hooks install); git push -q origin wording:main; git switch -q main; git pull -q
    for line in 3 6; do git switch -qc at-$line main; edit $line; sign --staged; git commit -qm $line; done
    git switch -q main; git merge at-3; git merge at-6; git push -q; git push production main`)
  expect((await sh('ls .vault-rsi/approvals')).split('\n')).toHaveLength(2)
})

describe('approve', () => {
  test.each([
    ['a file', 'git config user.signingKey $KEYS/lead', true],
    ['a key in an agent', 'git config user.signingKey "key::$(cat $KEYS/lead.pub)"', true],
    ['a command', `git config gpg.ssh.defaultKeyCommand 'ssh-add -L'`, true],
    ['not listed', 'git config user.signingKey $KEYS/stranger', false],
  ])("signs with git's own key if it is listed: %s", async (_, configure, signs) => {
    const said = await team().sh(`git config gpg.format ssh; ${configure}; edit 5
      ssh-agent sh -c 'ssh-add -q .git/lead && git safety-hooks approve --staged --reason x --yes --json'`)
    expect(JSON.parse(said)).toMatchObject({
      approved: true,
      approver: signs ? 'lead@example.invalid' : null,
      file: signs ? expect.any(String) : null,
    })
  })

  test('adds one commit to a branch in another worktree, and leaves its edits', () =>
    team().sh(`git worktree add -q ../tree $S; cd ../tree; put staged.txt; echo mine >>src/a.txt; git status -s >../before; tip=$(git rev-parse $S)
      (cd ../work; sign $S); test $(git rev-parse $S^) = $tip; git status -s | diff - ../before; verify`))

  test.each([
    ['approve --staged --key nowhere', 'There is no key file nowhere'],
    ['approve --staged --key AGENTS.md', 'AGENTS.md holds no SSH key'],
    ['approve --staged --key src', 'There is no key file src'],
    ['cp $KEYS/lead.pub ../half.pub; approve --staged --key ../half.pub', 'could not sign'],
    ['sign $S~1', 'Name a branch'],
    ['cd ../origin.git; approve --staged', 'nothing is staged'],
  ])('changes nothing after bad usage: %s', async (command, cause) => {
    const { sh, attempt } = team()
    const state = 'git status -s; git for-each-ref; cat .git/safety-hooks/approvals.jsonl'
    const before = await sh(`edit 5; ${state}`)
    expect(await attempt(command)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) })
    expect(await sh(state)).toBe(before)
  })

  test('signs a branch on the server', () => team().sh('(cd ../origin.git; sign $S); git fetch -q; verify origin/$S'))
})

test.each([
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOLYc+MK5o2uHvCybcH6I72JOaHnbqO2',
  '~/.ssh/id_ed25519.pub',
  'lead@example.com',
])('a policy cannot list %s', (line) =>
  expect(parsePolicy(Buffer.from(`approvers: ['${line}']`)).problems[0]).toContain('whole line of an SSH public key'),
)
