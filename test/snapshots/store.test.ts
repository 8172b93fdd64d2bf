import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { beginStep } from '../../src/snapshots/begin.js'
import { forget } from '../../src/snapshots/forget.js'
import { snapshotHealth } from '../../src/snapshots/health.js'
import { readObject } from '../../src/snapshots/objects.js'
import { LEFT } from '../../src/snapshots/plan-git.js'
import { objectsIn, prune, sizeOf } from '../../src/snapshots/prune.js'
import { readUsage } from '../../src/snapshots/store.js'
import { FOLDER_FILES } from '../../src/snapshots/untracked.js'
import { isPruningDue, unlessFailing } from '../../src/snapshots/upkeep.js'
import { PRUNE, useProject } from './support.js'

const project = useProject()
const skippedIn = ({ snapshot }) =>
  Object.fromEntries([...snapshot.skipped].map(([path, { reason }]) => [path, reason]))

test('git sees nothing of the store, which is private and survives gc', () => {
  const { run, step, undo, store, files } = project()
  run('git add notes.md; git stash -q; git stash apply -q --index; touch src/b.txt')
  const look = "find .git -path .git/safety-hooks -prune -o -type f -printf '%p %s %T@\\n' | sort"
  const [before, whole] = [run(look), files()]
  step('rm .env')
  expect(run(look)).toBe(before)
  expect(statSync(store.folder).mode & 0o777).toBe(0o700)
  run(PRUNE)
  undo()
  expect(files()).toEqual(whole)
})

test('an unchanged tree costs no new copy, and a step that changes nothing is not kept', () => {
  const { step, store, history } = project()
  step('true')
  const size = sizeOf(store.folder)
  step('touch notes.md')
  step('true')
  expect([sizeOf(store.folder), history().steps.length]).toEqual([size, 1])
})

test('an edit that keeps the size and the time is still seen', () => {
  const { run, step } = project()
  run('sleep 0.05')
  step('true')
  expect(step('touch -r .env ../time; echo X=other >.env; touch -r ../time .env').lost).toEqual(['.env'])
})

test('what is skipped is named, and the rest is saved', () => {
  const { run, begin } = project({ exclude: ['*.pem'], total_megabytes: 4, file_megabytes: 1 })
  run(`truncate -s 50G video; mkdir -p data/many dist node_modules/x env; (cd data/many; seq ${FOLDER_FILES + 1} | xargs touch)
    touch dist/app node_modules/x/y env/pyvenv.cfg key.pem; mkfifo data/pipe; truncate -s 1M data/one; truncate -s 1020K data/two
    git worktree add -q inner -b side`)
  const begun = begin()
  expect(skippedIn(begun)).toEqual({
    video: 'too large',
    'data/many/': 'too many files',
    'data/one': 'no room in the store',
    'dist/': 'build output',
    'env/': 'build output',
    'key.pem': 'excluded by the policy',
    'inner/': 'another worktree',
  })
  expect([...begun.snapshot.files.keys()].sort()).toEqual([
    '.env',
    'data/rows.csv',
    'data/two',
    'notes.md',
    'src/a.txt',
  ])
  expect(begin({}, ['data/many/7']).snapshot.files.has('data/many/7')).toBe(true)
})

test('the home folder is no work tree', () => {
  const { begin, work, store } = project()
  vi.stubEnv('HOME', work)
  try {
    expect(() => begin()).toThrow('home folder')
    expect([existsSync(store.folder), snapshotHealth(store.repository, store.policy).state]).toEqual([false, 'off'])
  } finally {
    vi.unstubAllEnvs()
  }
})

test('a snapshot that runs out of time is not listed, backs off, and shows as failing until one succeeds', async () => {
  const { begin, store, work, history } = project()
  const attempt = () => unlessFailing(store, { workTree: work }, begin)
  const health = () => snapshotHealth(store.repository, store.policy)
  store.deadline = 0
  expect(await attempt()).toBeUndefined()
  store.deadline = Number.POSITIVE_INFINITY
  expect(await attempt()).toBeUndefined()
  expect([history().steps, health().state, health().detail]).toEqual([
    [],
    'failing',
    expect.stringContaining('out of time'),
  ])
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 20_000 })
  await attempt().finally(vi.useRealTimers)
  expect([history().steps.length, health().state]).toEqual([1, 'on'])
})

test('when space runs short, intermediate versions go and lost work stays', () => {
  const { step, store, undo, files, history } = project({ total_megabytes: 3 })
  const notes = files()['notes.md']
  step('rm notes.md; seq 9 >data/model')
  for (let round = 0; round < 12; round++) step('head -c 300K /dev/urandom >data/model')
  expect(isPruningDue(store)).toBe(true)
  prune(store)
  expect(sizeOf(store.folder)).toBeLessThan(0.7 * 3 * 2 ** 20)
  expect(Math.abs(readUsage(store).bytes - sizeOf(store.folder))).toBeLessThan(50_000)
  expect([isPruningDue(store), history().lossyGaps()]).toEqual([false, []])
  expect(undo(history().steps[0].id).left).toEqual([])
  undo()
  expect(files()['notes.md']).toBe(notes)
})

test('steps whose end never comes cannot hold the store over its limit', () => {
  const { run, store, work } = project({ total_megabytes: 1 })
  for (let round = 0; round < 6; round++) {
    run('head -c 300K /dev/urandom >data/model')
    beginStep(store, { kind: 'agent', workTree: work, command: 'tool' }, [], `call-${round}`)
  }
  prune(store)
  expect(sizeOf(store.folder)).toBeLessThan(2 ** 20)
})

test('old steps go with their content, and so does what a killed process left', () => {
  const { run, step, store, history, undo } = project()
  const notes = run('git hash-object notes.md')
  const old = step('rm notes.md')
  const record = join(store.folder, 'steps', old.id)
  writeFileSync(record, readFileSync(record, 'utf8').replace(/"at":\d+/, `"at":${Date.now() - 15 * 86_400_000}`))
  const recent = step('rm .env')
  const litter = join(store.folder, `${run('echo $$')}.tmp`)
  writeFileSync(litter, 'half')
  prune(store)
  expect([history().steps.map(({ id }) => id), readObject(store, notes), existsSync(litter)]).toEqual([
    [recent.id],
    undefined,
    false,
  ])
  expect(undo().writes).toHaveLength(1)
})

test('forget erases every version of a path: saved, staged, moved, or in a stash', () => {
  const { run, step, store, undo } = project()
  run('echo K=hush-1 >.env; git add -f .env; echo K=hush-2 >.env')
  step('git stash -q')
  step('git stash pop -q; git rm -qf --cached .env; cp .env copy')
  const { id } = step('rm .env copy notes.md')
  expect(forget(store, '.env').packs).toHaveLength(1)
  expect(objectsIn(store).filter((id) => /hush|PACK/.test(readObject(store, id)))).toEqual([])
  const { left, writes } = undo(id)
  expect(left).toEqual(['.env', 'copy'].map((path) => ({ path, reason: LEFT.missing })))
  expect(writes.map(({ path }) => path)).toEqual(['notes.md'])
})

test('forget also erases the lines from the commands that wrote them', () => {
  const { step, store, history } = project()
  step('echo URL=hush-hush >>.env; echo done')
  forget(store, '.env')
  expect(history().steps).toMatchObject([
    { command: 'echo [forgotten] >>.env; echo done', end: { changed: ['M.env'] } },
  ])
})
