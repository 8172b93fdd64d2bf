import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LEFT } from '../../src/snapshots/plan-git.js'
import { driven, PRUNE, useProject } from './support.js'

const project = useProject()
const SUBMODULE = `git init -q ../lib; (cd ../lib; seq 9 >lib.txt; git add .; git commit -qm lib)
  git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib`
const CONFLICT = `git stash -q; git switch -qc other; echo theirs >src/b.txt; echo theirs >AGENTS.md; git commit -qam theirs
  git switch -q main; echo ours >src/b.txt; echo ours >AGENTS.md; git commit -qam ours; git merge other || true
  echo resolved with care >AGENTS.md; git add AGENTS.md; echo halfway >>src/b.txt`
const GIT_STATE = 'git ls-files -s; git for-each-ref; git stash list; cat .git/MERGE_HEAD 2>/dev/null || true'

test.each([
  ['a reset and a clean', '', 'git reset -q --hard; git clean -qfdx'],
  ['a file that only a commit held too', '', 'rm -r src'],
  ['bytes past a filter', `echo '* text=auto' >.gitattributes; printf 'a\\r\\nb\\r\\n' >dos.txt`, 'rm dos.txt'],
  [
    'a committed file, through its filters',
    `echo '*.bat eol=crlf' >.gitattributes; printf 'a\\r\\n' >x.bat; git add x.bat .gitattributes; git commit -qm x`,
    'rm x.bat notes.md',
  ],
  [
    'an edit marked assume-unchanged',
    'git update-index --assume-unchanged src/b.txt; echo mine >src/b.txt',
    'echo x >src/b.txt',
  ],
  ['an edit marked skip-worktree', 'git update-index --skip-worktree src/b.txt; echo mine >src/b.txt', 'rm src/b.txt'],
  [
    'the same, where the step also writes the index',
    'git update-index --skip-worktree src/b.txt; echo mine >src/b.txt',
    'rm src/b.txt; touch .git/index',
  ],
  ['a file taken out of the index', 'git rm -q --cached src/a.txt', 'git reset -q --hard'],
  [
    'what only the index held',
    `git add src/a.txt; git show HEAD:src/a.txt >src/a.txt`,
    `git reset -q --hard; ${PRUNE}`,
  ],
  ['a half-resolved conflict', CONFLICT, 'git reset -q --hard'],
  [
    'work in a submodule',
    `${SUBMODULE}; echo mine >>lib/lib.txt; echo new >lib/new`,
    'cd lib; git reset -q --hard; rm new',
  ],
  ['a submodule that was emptied', `${SUBMODULE}; echo new >lib/new`, 'rm lib/new'],
  ['work in a nested repository with no commit', 'git init -q inner; echo idea >inner/x', 'rm inner/x'],
  ['files in and beside a broken repository', 'mkdir -p inner/.git; echo idea >inner/x', 'rm notes.md inner/x'],
  [
    'a new file in a source folder that is named like a cache',
    'mkdir Caches; touch Caches/a; git add Caches; seq 9 >Caches/b',
    'rm Caches/b',
  ],
  ['a note in an ignored tmp folder', 'echo tmp/ >>.gitignore; mkdir tmp; seq 9 >tmp/note', 'rm -r tmp notes.md'],
  [
    'a file in a folder that the step then ignores as output',
    'mkdir -p src/out; seq 9 >src/out/x',
    'rm src/out/x; echo out/ >>.git/info/exclude',
  ],
  ['a folder that a file has replaced', '', 'rm -r data src; echo x >data; echo y >src'],
  ['a file that a folder has replaced', '', 'rm notes.md src/a.txt; mkdir notes.md src/a.txt; echo x >src/a.txt/x'],
  ['files under a rule that has gone', '', 'rm .gitignore; git clean -qfd'],
  [
    'an unmerged branch, after gc',
    'git branch idea $(git commit-tree -p HEAD -m idea $(git stash create)^{tree}); git checkout -q .',
    `git branch -qD idea; ${PRUNE}`,
  ],
  ['two stashes, after gc', 'git stash -q; git stash -qu', `git stash clear; ${PRUNE}`],
  [
    'a stash, whatever the encoding of the log',
    'git stash -q; git config i18n.logOutputEncoding UTF-16',
    'git stash clear',
  ],
  ['work in a repository with no remote', 'git remote remove origin; git stash -q', `git stash clear; ${PRUNE}`],
])('undo brings back %s', (_, given, damage) => {
  const { run, step, undo, files } = project()
  run(given)
  const [before, state] = [files(), run(GIT_STATE)]
  expect(step(damage).lost).not.toEqual([])
  expect(undo().left).toEqual([])
  expect(files()).toEqual(before)
  expect(run(GIT_STATE)).toBe(state)
  expect(run('git fsck --no-dangling 2>&1')).toBe('')
})

test('commits that a reset strands get a branch, and HEAD stays', () => {
  const { run, step, undo } = project()
  step('git commit -qam work', { session: 'earlier' })
  const [tip, root] = run('git rev-parse HEAD HEAD^').split('\n')
  const { id, lost } = step(`git reset -q --hard HEAD^; ${PRUNE}`)
  expect(lost).toEqual(['commits on main'])
  undo()
  expect(run(`git rev-parse HEAD main-before-${id}; git fsck`)).toBe(`${root}\n${tip}`)
})

test('later work stays, and a path that has changed again is left and named', () => {
  const { run, step, undo, read } = project()
  step('rm notes.md .env; echo made >made.txt')
  step('echo K=newer >.env; git add made.txt; git commit -qm later')
  expect(undo().left).toEqual([{ path: '.env', reason: LEFT.changed }])
  expect([read('.env'), read('made.txt'), run('git log -1 --format=%s; wc -l <notes.md')]).toEqual([
    'K=newer\n',
    'made\n',
    'later\n41',
  ])
})

test('each undo takes the next older loss, and an undo can be undone', () => {
  const { step, undo, files, history, work } = project()
  const whole = files()
  step('rm notes.md')
  step('echo generated >src/a.txt')
  const damaged = files()
  expect(undo().writes.map(({ path }) => path)).toEqual(['src/a.txt'])
  expect(undo().writes.map(({ path }) => path)).toEqual(['notes.md'])
  expect([files(), history().stepToUndo(work)]).toEqual([whole, undefined])
  for (const { id } of history().steps.slice(0, 2)) undo(id)
  expect(files()).toEqual(damaged)
})

test('it never writes through a link, and only what differs', () => {
  const { run, step, undo } = project()
  run('mkdir ../outside; echo theirs >../outside/rows.csv; touch -d 2001-01-01 notes.md')
  step('rm -r data .env; ln -s ../outside data; ln -s ../outside/rows.csv .env')
  expect(undo().left).toEqual([])
  expect(run('cat ../outside/*; head -1 data/rows.csv; cat .env; date -r notes.md +%Y')).toBe(
    'theirs\n2000\nK=dummy\n2001',
  )
})

test('what stands in the way stays unless that step put it there, and so does what cannot be saved', () => {
  const { run, step, undo } = project({ file_megabytes: 1 })
  const { id } = step('rm -r data notes.md')
  run('echo mine >data; truncate -s 2M notes.md')
  expect(undo(id).left).toEqual([
    { path: 'data/rows.csv', reason: LEFT.inTheWay },
    { path: 'notes.md', reason: LEFT.cannotSave },
  ])
  expect(run('cat data; wc -c <notes.md')).toBe(`mine\n${2 ** 21}`)
})

test('damaged content is never written', () => {
  const { run, step, undo, store } = project()
  const id = run('git hash-object notes.md')
  step('echo x >notes.md; rm .env')
  run(`echo torn >${store.folder}/objects/${id.slice(0, 2)}/${id.slice(2)}`)
  expect(undo().left).toEqual([{ path: 'notes.md', reason: LEFT.missing }])
  expect(run('cat notes.md .env')).toBe('x\nK=dummy')
})

test('a private folder comes back private', () => {
  const { run, step, undo } = project()
  run('chmod 700 data')
  step('rm -r data')
  undo()
  expect(run('ls -ld data')).toMatch(/^drwx------/)
})

test('a step whose end was never heard of can be undone, and so can damage after a snapshot by hand', () => {
  const { run, begin, undo, files } = project()
  const before = files()
  for (const kind of ['agent', 'manual']) {
    begin({ kind })
    run('rm notes.md')
    undo()
    expect(files()).toEqual(before)
  }
})

test('the uncommitted work of a removed worktree comes back', () => {
  const main = project()
  main.run('git worktree add -q ../tree -b side; echo draft >../tree/draft.md')
  const { id, lost } = driven(main, {}, join(main.root, 'tree')).step(() =>
    main.run('git worktree remove --force ../tree'),
  )
  expect(lost).toEqual(['draft.md'])
  main.undo(id)
  expect(main.read('../tree/draft.md')).toBe('draft\n')
})

test.each(['rm -rf inner', 'rm -rf inner/.git'])('a nested repository with no remote comes back: %s', (damage) => {
  const { run, step, undo, files } = project()
  run(`git init -q -b trunk inner; cd inner; seq 9 | tee kept gone >edited; git add .; git commit -qm one; git branch side
    echo x >>kept; git stash -q; rm gone; echo staged >>edited; git add edited; echo more >>edited`)
  const look = () => [files(), run(`cd inner; ${GIT_STATE}; git status -sb; git fsck --no-dangling 2>&1`)]
  const before = look()
  expect(step(damage).lost).toContain('commits on inner/: trunk')
  expect(undo().left).toEqual([])
  expect(look()).toEqual(before)
})

test("a removed clone's unpushed commits come back once it is cloned again", () => {
  const { run, step, undo } = project()
  run('git clone -q ../origin.git inner; git -C inner switch -qc idea; git -C inner commit -qm idea --allow-empty')
  const { id, lost } = step('rm -rf inner')
  expect([lost, undo().left]).toEqual([['commits on inner/: idea'], [{ path: 'inner/', reason: LEFT.noRepository }]])
  run('git clone -q ../origin.git inner')
  expect([undo(id).left, run('git -C inner log -1 --format=%s idea')]).toEqual([[], 'idea'])
})

test('what a large file has replaced comes back once that is moved away', () => {
  const { run, step, undo, files } = project({ file_megabytes: 1 })
  const before = files()
  const { id } = step('yes | head -c 2M >notes.md')
  expect(undo().left).toEqual([{ path: 'notes.md', reason: LEFT.cannotSave }])
  run('mv notes.md ..')
  expect([undo(id).left, files()]).toEqual([[], before])
})

test('in a copy of the project, or under another mount, undo acts on that copy', () => {
  const original = project()
  const before = original.files()
  original.step('rm notes.md')
  original.run('cp -a . ../copy')
  const copy = driven(original, {}, join(original.root, 'copy'))
  copy.undo()
  expect([copy.files(), original.files()['notes.md']]).toEqual([before, undefined])
})

test('what goes between two steps, or after the last, can be found and brought back', () => {
  const { run, step, undo, history, read } = project()
  step('echo report >report.md')
  run('rm report.md')
  step('echo x >>notes.md')
  step('echo y >>notes.md')
  run('rm .env')
  const steps = history()
  const gaps = steps.lossyGaps()
  expect(gaps.map((gap) => steps.stillLost(gap).map(({ name }) => name))).toEqual([['.env'], ['report.md']])
  for (const { id } of gaps) undo(id)
  expect([read('report.md'), read('.env')]).toEqual(['report\n', 'K=dummy\n'])
})

test('it works with SHA-256', () => {
  const { run, step, undo, files } = project()
  run(
    'rm -rf .git; git init -q --object-format=sha256; git add src; git commit -qm first; git add notes.md; echo x >notes.md',
  )
  const before = files()
  step('git reset -q --hard; rm -r src')
  expect(undo().left).toEqual([])
  expect([files(), run('git show :notes.md | wc -l')]).toEqual([before, '41'])
})

test('restore returns every file to that time, leaves HEAD and what it cannot save, and undo reverses it', () => {
  const { run, begin, restore, undo, files } = project({ file_megabytes: 1 })
  const then = files()
  const { id } = begin({ kind: 'manual' }).step
  run(
    'echo later >src/b.txt; git rm -q AGENTS.md; git commit -qam later; mkdir new; echo x >new/x; rm .env; truncate -s 5M video',
  )
  const [now, head] = [files(), run('git rev-parse HEAD; git ls-files -s')]
  expect(restore(id).left).toEqual([])
  expect([files(), run('git rev-parse HEAD; git ls-files -s'), run('ls -d video; test ! -e new')]).toEqual([
    then,
    head,
    'video',
  ])
  undo()
  expect(files()).toEqual(now)
})

test('restore does not remove a file under another spelling of the name that it wants', () => {
  const { run, begin, restore } = project()
  const { id } = begin({ kind: 'manual' }).step
  // Two names for one file, as a file system that ignores case shows a rename.
  run('ln notes.md NOTES.md; cp .env .ENV')
  expect(restore(id).removals.map(({ path }) => path)).toEqual(['.ENV'])
})

test('restore of a folder touches nothing else, and nothing that the snapshot did not look at', () => {
  const { run, begin, restore } = project()
  run('mkdir dist; echo built >dist/app')
  const { id } = begin({ kind: 'manual' }).step
  run('echo newer | tee notes.md >data/rows.csv; sed -i /dist/d .gitignore')
  expect(restore(id, 'data').writes.map(({ path }) => path)).toEqual(['data/rows.csv'])
  expect(run('cat notes.md')).toBe('newer')
  expect(restore(id).removals).toEqual([])
})
