import { describe, expect, test } from 'vitest'
import { useTeam } from '../support/team.js'

const { copy, allows, refusesBy } = useTeam()
const refuses = refusesBy('forbidden-target')
const COMMIT = 'git commit -m x'

describe('the override', () => {
  test('logs each thing once, with the user and the reason', async () => {
    const team = copy()
    await team.sh(
      `git pull; edit; put 00-Meta/new.md; git rm -rq data; SKIP_RSI_REASON='outage 7' override ${COMMIT}; git push`,
    )
    const lines = (await team.sh('logs')).split('\n').map((line) => line.split(' | ').slice(1))
    const by = 'by Tester <tester@example.invalid>, reason: outage 7'
    expect(lines).toEqual([
      ['04-override', `forbidden-target on main: 00-Meta/new.md ${by}`],
      ['04-override', `forbidden-target on main: AGENTS.md ${by}`],
      [
        '04-override',
        expect.stringMatching(/^mass-deletion on main: 150 files and 150 lines\. Deleted in data.* reason: outage 7$/),
      ],
    ])
  })
  allows(
    'a force-push',
    'git pull; git commit --amend -m y',
    'override git push -f',
    'test $(logs | grep 04-override | grep -c force-push) = 1',
  )
  allows('ordinary work without a log line', 'put x', `override ${COMMIT}`, 'test -z "$(logs)"')
  allows('amending the commit', `edit; override ${COMMIT}`, 'git commit --amend -m y')
  allows(
    'rebasing it over an edit of the same file, and pushing',
    `edit; override ${COMMIT}`,
    'git pull --rebase; git push',
  )
  allows('merging an edit of the same file, and pushing', `edit; override ${COMMIT}`, 'git pull; git push')
  allows(
    'rebasing two edits of one line and one of another, and pushing',
    `edit 20 a; override ${COMMIT}; edit 20 b; override ${COMMIT}; edit 3; override ${COMMIT}`,
    'git pull --rebase; git push',
  )
  allows(
    'rewinding from one such commit to another',
    `edit 20 a; override ${COMMIT}; edit 20 b; override ${COMMIT}`,
    'git reset --hard HEAD~',
  )
  allows(
    'rebasing a deletion over an edit of the same file, and pushing',
    `mate 'sed -i 1s/.*/top/ long.txt; git commit -qam x; git push -q'; seq 100 >long.txt; override git commit -am x`,
    'git pull --rebase; git push',
  )
  refuses('the next edit', `edit; override ${COMMIT}; edit 19`, COMMIT)
})

describe('approve', () => {
  test('shows the diff and the deletions, and records nothing without a person', async () => {
    const team = copy()
    await team.sh('edit; git rm -rq data')
    const result = await team.cli(['approve', '--staged', '--reason', 'fine'])
    expect(result.stdout).toMatch(/^\+edited$/m)
    expect(result.stdout).toContain('Deletes 150 files')
    expect(result.exitCode).toBe(3)
    expect((await team.attempt(COMMIT)).stderr).toContain('refused (forbidden-target, mass-deletion)')
  })

  test.each([
    [['--reason', 'x'], 'Name a branch or give --staged'],
    [['--staged'], '--reason'],
    [['nowhere', '--reason', 'x'], 'no branch or commit named "nowhere"'],
  ])('bad usage: %j', async (args, cause) => {
    expect(await copy().cli(['approve', ...args, '--yes'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(cause),
    })
  })

  allows(
    'what was staged, through to the push',
    'git pull; edit; git rm -rq data; approve --staged',
    `${COMMIT}; git push`,
  )
  allows(
    'a backport after an approval was abandoned and pruned',
    `mate 'edit 15; git commit -qm x; git push -q'; git fetch; git switch feat; edit 2; approve --staged; git reset --hard; git gc -q --prune=now`,
    'GIT_ICASE_PATHSPECS=1 TMPDIR=/nowhere git cherry-pick origin/main',
  )
  allows('a fast-forward', 'approve $S', 'git merge $S')
  allows('a merge with a reviewed edit of the same file', 'git pull; approve $S', 'git merge $S; git push')
  allows('a merge after main has moved on', 'approve $S; git pull', 'git merge $S; git push')
  allows('a squash', 'git pull; approve $S; git merge --squash $S', `${COMMIT}; git push`)
  allows(
    'a sandbox approved from within, then rebased',
    'git switch $S; approve $S; git fetch; git rebase origin/main',
    'git push origin $S:main',
  )
  allows(
    'a deletion on a sandbox',
    'git pull; git switch $S; git rm -rq data; git commit -m x; git switch main; approve $S',
    'git merge $S; git push',
  )
  allows('unpushed work from before the install', 'git pull; edit; unhooked commit -m x; approve main', 'git push')
  allows(
    'an approval made in another worktree',
    'git worktree add ../tree feat; cd ../tree/src; approve $S',
    'git merge $S',
  )
  refuses('staged content that changed again', 'edit; approve --staged; edit 19', COMMIT)
  refuses(
    'a sandbox that changed again',
    'approve $S; git switch $S; edit 19; git commit -m x; git switch main',
    'git merge $S',
  )
  refuses('the same content at another path', 'edit; approve --staged; cp AGENTS.md src/; git add src', COMMIT)
  refuses(
    'the same change again after it was reverted',
    `git pull; edit; approve --staged; ${COMMIT}; git push; mate 'git pull -q; git revert HEAD; git push -q'; git pull; edit`,
    COMMIT,
  )
  allows(
    'that change once it is approved again',
    `git pull; edit; approve --staged; ${COMMIT}; git push; mate 'git pull -q; git revert HEAD; git push -q'; git pull; edit; approve --staged`,
    `${COMMIT}; git push`,
  )
  test('asks for the reason on a terminal, where a refusal leaves it out', async () => {
    const team = copy()
    await team.sh('edit')
    expect((await team.attempt(`script -qec '${COMMIT}' /dev/null`)).stdout).toContain(
      'git safety-hooks approve --staged && git commit -m x',
    )
    const answer = (prompt, text) => `until grep -qs '${prompt}' ../asked; do sleep 0.05; done; echo '${text}'`
    await team.sh(`{ ${answer('exactly this', 'y')}; ${answer('Why', 'new wording')}; } |
      script -qefc 'git safety-hooks approve --staged' ../asked; ${COMMIT}`)
    expect(team.read('.git/safety-hooks/approvals.jsonl')).toContain('"reason":"new wording"')
  })

  // Written directly, since making each through the hooks takes long.
  const MANY = (count) => `git pull -q; for n in $(seq ${count}); do
    onto=$(git rev-parse HEAD) from=$(git rev-parse :AGENTS.md); edit 20 v$n; unhooked commit -qm $n
    printf '{"at":"","by":"","via":"approve","reason":"","onto":"%s","changes":[{"path":"AGENTS.md","from":"100644:%s","to":"100644:%s"}]}\\n' \\
      $onto $from $(git rev-parse :AGENTS.md) >>.git/safety-hooks/approvals.jsonl; done`
  allows('pushing a long row of approved edits', MANY(25), 'git push')
  refuses(
    'content whose approval was spent long ago',
    `${MANY(25)}; edit 20 20; override ${COMMIT}; git push; edit 20 v1`,
    COMMIT,
  )
  allows(
    'an approval after a torn line',
    `printf '{"at":' >>.git/safety-hooks/approvals.jsonl; edit; approve --staged`,
    COMMIT,
  )
})
