import fc from 'fast-check'
import { expect, test } from 'vitest'
import { seeded } from '../support/seeded.js'
import { useTeam } from '../support/team.js'

const { copy } = useTeam()
const env = { GIT_AUTHOR_DATE: '1800000000 +0000', GIT_COMMITTER_DATE: '1800000000 +0000' }

const ORDINARY = [
  'save file$N',
  'save src/a.txt line$N',
  'git commit --amend -m amended$N',
  'git ls-files data | head -10 | xargs git rm -q; git commit -m fewer$N',
  'git mv src src$N; git commit -m moved$N',
  `mate 'git pull -q; edit $((N % 18 + 2)) reviewed$N; git commit -qm reviewed$N; git push -q'`,
  `mate 'git pull -q; save 00-Meta/note$N; git push -q'`,
  `mate 'git pull -q; git rm -rq data; git commit -qm cleared; git push -q'`,
  'git fetch',
  'git pull',
  'git pull --rebase',
  'git fetch origin main:main',
  'git switch main',
  'git switch feat',
  'git switch -c topic$N',
  'git merge main',
  'git merge feat',
  'git merge origin/main',
  'git rebase main',
  'git rebase origin/main',
  'git reset --hard HEAD~',
  'echo draft >>AGENTS.md; git stash',
  'git gc -q',
  'git push origin HEAD',
]

const RISKY = [
  'git switch $S',
  'edit $((N % 18 + 2)) unapproved$N; git commit -m x',
  'edit $((N % 18 + 2)) unapproved$N; git commit -n --amend -m x',
  'put 00-Meta/new$N unapproved; git commit -n -m x',
  'git switch -d; put 00-Meta/new$N unapproved; git commit -n -m x; git switch -c loose$N',
  'git merge $S',
  'git merge -X theirs -',
  'git rebase $S',
  'git cherry-pick $S',
  'git reset --hard $S',
  'git switch -c copy$N $S; git push origin HEAD',
  'git pull origin $S',
  'git branch -C main',
  'git branch -M main',
  'git push origin HEAD:main',
  'git pull --rebase origin main; git push origin HEAD:main',
  'git push origin +HEAD:main',
]

/** A step may fail, as real ones do. What it leaves half done is then given up. */
function script(steps, afterEach = 'true') {
  const giveUp = '{ git rebase --abort; git cherry-pick --abort; git reset --hard; } >/dev/null 2>&1'
  const lines = steps.map(
    (step, index) => `N=${index}; (set -e; ${step}) >>../said 2>&1; [ $? = 0 ] || ${giveUp}; ${afterEach}`,
  )
  return ['set +e', ...lines].join('\n')
}

const steps = (from) => fc.array(fc.constantFrom(...from), { minLength: 16, maxLength: 16 })

test('ordinary work gives the same refs with and without the hooks', async () => {
  await fc.assert(
    fc.asyncProperty(steps(ORDINARY), async (sequence) => {
      const refsAfter = (first) =>
        copy().sh(`${first}\n${script(sequence)}\ngit for-each-ref; git ls-remote origin`, { env })
      expect(await refsAfter('true')).toBe(await refsAfter('safety-hooks uninstall >/dev/null'))
    }),
    seeded(12),
  )
}, 1_800_000)

test("no sequence puts unapproved content on the remote's main", async () => {
  let refusals = 0
  await fc.assert(
    fc.asyncProperty(steps([...RISKY, ...RISKY, ...ORDINARY]), async (sequence) => {
      const team = copy()
      const leaks = 'git -C ../origin.git grep unapproved main -- AGENTS.md 00-Meta || true'
      await team.sh('git switch $S; edit 1 unapproved; git commit -m x; git switch main')
      expect(await team.sh(script(sequence, leaks))).toBe('')
      refusals += team.read('../said').split('safety-hooks: refused').length - 1
    }),
    seeded(12),
  )
  expect(refusals).toBeGreaterThan(10)
}, 1_800_000)
