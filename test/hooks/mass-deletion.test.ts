import { expect, test } from 'vitest'
import { describeLosses } from '../../src/rules/mass-deletion/describe.js'
import { useTeam } from '../support/team.js'

const { copy, refusesBy } = useTeam()

test('the refusal names what was deleted, and an edited file only where it is the cause', async () => {
  const team = copy()
  const deleted = await team.attempt('git rm -rq data; sed -i 1d long.txt; git commit -am x')
  expect(deleted.stderr).toContain('Deleted in data/: 1.txt, 10.txt, 100.txt and 147 more.')
  expect(deleted.stderr).not.toContain('long.txt')
  const shortened = await team.attempt('git reset -q --hard; sed -i 1d yarn.lock; seq 5 >long.txt; git commit -am x')
  expect(shortened.stderr).toContain('Shortened: long.txt (by 19,995 lines).')
})

test('many folders are named by the one that holds them', () => {
  const paths = ['top.txt', ...Array.from({ length: 9 }, (_, n) => `src/old/${n}/a.ts`)]
  expect(describeLosses(paths.map((path) => ({ path, from: '100644:1', to: null, lines: 1 })))).toEqual([
    'Deleted in src/old/: 0/a.ts, 1/a.ts, 2/a.ts and 6 more.',
    'Deleted: top.txt.',
  ])
})

refusesBy('mass-deletion')(
  'other paths than those that the policy ignores',
  `publish_policy 'mass_deletion: { ignore: [data/] }'; git rm -rq data; git commit -qm generated`,
  'git rm -q long.txt; git commit -m x',
)

refusesBy('mass-deletion')(
  'a fast-forward over a merge that drops what the branch has',
  `git branch side; mkdir new; for n in $(seq 101); do echo $n >new/$n; done; git add -A; git commit -qm new
  git switch -q side; save x; unhooked merge -q -s ours main; git switch -q main`,
  'git merge --ff-only side',
)
refusesBy('mass-deletion')(
  'the same among many merges, which are sized in bulk',
  `git branch side; mkdir new; for n in $(seq 101); do echo $n >new/$n; done; git add -A; git commit -qm new
  git switch -q side; save x; unhooked merge -q -s ours main
  for n in $(seq 11); do unhooked merge -q --no-ff -m $n $(git commit-tree -p HEAD -m $n HEAD:); done; git switch -q main`,
  'git merge --ff-only side',
)
