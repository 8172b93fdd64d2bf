import { join } from 'node:path'
import { expect, test } from 'vitest'
import { holdsCommits, holdsPaths } from '../../src/snapshots/coverage.js'
import { ownFiles } from '../../src/snapshots/own-work.js'
import { openLosses, recentRuns } from '../../src/snapshots/report.js'
import { useProject } from './support.js'

const project = useProject()
const SIDE =
  'git stash -q; git switch -qc idea; seq 70 90 >idea.txt; git add idea.txt; git commit -qm idea; git switch -q main'

test.each([
  ['an append, a move and a change of mode', '', ['echo x >>notes.md', 'mv notes.md data/ideas.md', 'chmod 644 .env']],
  [
    'a move with an edit, and a merge of two files',
    '',
    ['mv notes.md n; echo x >>n', 'cat n data/rows.csv >all; rm n data/rows.csv'],
  ],
  [
    'staging and committing',
    '',
    ['git add -A', 'echo x >>notes.md', 'git commit -qam x', 'git commit -q --amend -m y', 'git reset -q HEAD^'],
  ],
  [
    'a stash and its return',
    '',
    ['git stash -qu', 'git stash pop -q', 'git stash -q', 'git stash apply -q', 'git stash drop -q'],
  ],
  [
    'a stash that changes line ends',
    `echo '* text=auto' >.gitattributes; printf 'a\\r\\nb\\r\\n' >dos.txt`,
    ['git stash -qu', 'git stash pop -q'],
  ],
  [
    'a formatter',
    `echo "let a=f('x',b);if(a){go()}" >x.js`,
    [`printf 'let a = f("x", b)\\nif (a) {\\n  go()\\n}\\n' >x.js`],
  ],
  ['a small edit', '', ['sed -i s/1007/seven/ notes.md; sed -i /505/d src/a.txt']],
  [
    'a build',
    'mkdir dist out node_modules; echo old | tee dist/a out/a node_modules/a >x.log',
    ['rm -r dist out node_modules x.log'],
  ],
  [
    'its own files',
    '',
    [
      'echo x >scratch; echo y >>src/b.txt; cp -r src probe',
      'mv scratch s',
      'rm -r s probe; git checkout -q src/b.txt',
    ],
  ],
  [
    'its own branch and stash',
    'git stash -qu',
    [
      'git switch -qc try; echo x >x; git add x; git commit -qm x',
      'echo y >>x',
      'git stash -q',
      'git stash drop -q; git switch -q main; git branch -qD try',
    ],
  ],
  [
    "taking back what it added to the user's edit",
    '',
    ['seq 7000 7200 >>src/a.txt', 'echo x >>src/a.txt', 'sed -i /^7...$/d src/a.txt'],
  ],
  ['a squash merge', SIDE, ['git merge -q --squash idea; git commit -qm squashed', 'git branch -qD idea']],
  [
    'a checkout, a rebase and a rename',
    `${SIDE}; git commit -q --allow-empty -m on`,
    ['git switch -q idea', 'git rebase -q main', 'git branch -m plan'],
  ],
  [
    'a database in use',
    'head -c 9000 /dev/urandom | cat <(printf "\\0") - >data/app.db',
    ['printf xyz | dd of=data/app.db bs=1 seek=99 conv=notrunc'],
  ],
  ['moving a file that is too large', 'truncate -s 20M video', ['mv video film']],
])('no loss: %s', (_, given, steps) => {
  const { run, step } = project()
  run(given)
  expect(steps.flatMap((script) => step(script).lost)).toEqual([])
})

test.each([
  ['a revert of a one-word edit', 'sed -i s/205/word/ src/b.txt', ['git checkout -q src/b.txt'], 'src/b.txt'],
  ['a revert of an edit that only removed', 'sed -i 3,5d src/b.txt', ['git checkout -q src/b.txt'], 'src/b.txt'],
  ['a third cut off', '', ['sed -i 28,99d notes.md'], 'notes.md'],
  ['another value for a key', '', ['echo K=other >.env'], '.env'],
  ['two files given one name', 'echo a >a.jpg; echo b >b.jpg', ['for f in *.jpg; do mv $f x.jpg; done'], 'a.jpg'],
  ["the user's file, after the run added to it", '', ['echo x >>notes.md', 'rm notes.md'], 'notes.md'],
  ["the user's file, after the run moved and edited it", '', ['mv notes.md n; echo x >>n', 'rm n'], 'n'],
  [
    "the user's edit, after the run stashed and popped it",
    '',
    ['git stash -q', 'git stash pop -q', 'git checkout -q .'],
    'src/a.txt',
  ],
  [
    "the user's file, after the run copied it and removed the original",
    '',
    ['cp notes.md n', 'rm notes.md', 'rm n'],
    'n',
  ],
  [
    "the user's edit, after the run applied and dropped its stash",
    'git stash -q',
    ['git stash apply -q', 'git stash drop -q', 'git checkout -q .'],
    'src/a.txt',
  ],
  ['a file moved in from outside', 'echo thesis >../t; touch -d 2001-01-01 ../t', ['mv ../t t', 'rm t'], 't'],
  ['a file that no snapshot holds', 'truncate -s 20M video', [': >video'], 'video'],
])('a loss: %s', (_, given, steps, lost) => {
  const { run, step } = project()
  run(given)
  expect(steps.flatMap((script) => step(script).lost)).toEqual([lost])
})

test('an edit tool may replace what it names, but not cut most of a file', () => {
  const { step } = project()
  expect(step('echo K=other >.env', { isTargeted: true }).lost).toEqual([])
  expect(step('echo 1000 >notes.md', { isTargeted: true }).lost).toEqual(['notes.md'])
})

test("a run's own files are those that it made and that nobody has touched since", () => {
  const { run, step, undo, store, work } = project()
  const own = (session = 'night') =>
    [...ownFiles(store.repository, session)].map((path) => path.slice(work.length + 1)).sort()
  step(
    'echo x | tee made touched >>src/b.txt; echo x >>src/a.txt; mv notes.md moved; git init -q inner; truncate -s 20M big',
  )
  run('echo mine >>touched')
  expect(own()).toEqual(['big', 'inner/.git', 'made', 'src/b.txt'])
  expect(own('another')).toEqual([])
  step('rm .env')
  step(() => undo())
  expect(own()).not.toContain('.env')
})

test("the run's own work is brought back only when nobody else's is missing", () => {
  const { step, undo } = project()
  step('echo draft >own.txt; rm notes.md')
  step('rm own.txt')
  expect([undo(), undo()].map(({ writes }) => writes.map(({ path }) => path))).toEqual([['notes.md'], ['own.txt']])
})

test('a run is summed up, and a loss is open until it is back by any means', () => {
  const { run, step, history } = project()
  step('git switch -qc rsi-sandbox-1; echo more >>AGENTS.md; git commit -qm more AGENTS.md')
  step('git push -q origin HEAD; git switch -q main; git branch -qD rsi-sandbox-1')
  step('git push -q origin :rsi-sandbox-1; echo skip >>AGENTS.md')
  const { id } = step('rm notes.md')
  expect(recentRuns(history(), Date.now() + 1)).toEqual([])
  expect(recentRuns(history(), 0)).toMatchObject([
    {
      session: 'night',
      steps: 4,
      commits: [{ branch: 'rsi-sandbox-1', subject: 'more' }],
      branchesMade: ['rsi-sandbox-1'],
      branchesDeleted: ['rsi-sandbox-1'],
      pushes: ['origin/rsi-sandbox-1', 'origin/rsi-sandbox-1 (deleted)'],
      forbidden: [
        { path: 'AGENTS.md', branch: 'rsi-sandbox-1', sandbox: true },
        { path: 'AGENTS.md', branch: 'main', sandbox: false },
      ],
    },
  ])
  expect(openLosses(history())).toMatchObject([{ snapshot: id, paths: ['notes.md'] }])
  run('seq 1000 1040 >notes.md')
  expect(openLosses(history())).toEqual([])
})

test("a teammate's commits that a pull brings are not the run's, even to a forbidden target", () => {
  const { run, step } = project()
  run('git clone -q ../origin.git ../mate; cd ../mate; echo rule >>AGENTS.md; git commit -qam rule; git push -q')
  expect(step('git pull -q --ff-only').end).toMatchObject({ commits: [], pushes: [], forbidden: [], changed: [] })
})

test('the guard is told exactly what a snapshot holds', () => {
  const { run, begin, work, store } = project({ file_megabytes: 1 })
  run(`${SIDE}; truncate -s 2M data/weights; mkdir dist; truncate -s 2M dist/app; git init -q inner`)
  const { snapshot } = begin()
  const holds = (path) => holdsPaths(snapshot, [join(work, path)])
  expect(['notes.md', 'src', 'data/rows.csv', '.env'].filter(holds)).toHaveLength(4)
  expect(['.', 'data', 'data/weights', '.git/HEAD', 'inner', '../origin.git'].filter(holds)).toEqual([])
  const [idea, loose] = run('git rev-parse idea; git commit-tree -m loose HEAD^{tree}').split('\n')
  expect([idea, loose].map((id) => holdsCommits({ store, snapshot }, [id]))).toEqual([true, false])
  run('git switch -q idea; head -c 2M /dev/urandom >big; git add big; git commit -qm big')
  const later = begin()
  expect(holdsCommits({ store, ...later }, [run('git rev-parse idea')])).toBe(false)
  expect(later.snapshot.skipped.has('.git/refs/heads/idea')).toBe(true)
})
