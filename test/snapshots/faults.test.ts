import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { hasObject, readObject } from '../../src/snapshots/objects.js'
import { objectsIn, prune } from '../../src/snapshots/prune.js'
import { runWithFault } from '../support/faults.js'
import { useProject } from './support.js'

const SMALL = "echo 'snapshots: { total_megabytes: 1 }' >$POLICY"
const project = useProject({
  inProgress: false,
  given: `mkdir -p $(dirname $POLICY); ${SMALL}; git add -A; git commit -qm policy; git push -q; seq 30 >>src/a.txt; echo K=1 >.env`,
})

/** Strikes the command at its first write, its second and so on, each time in a fresh copy of what `prepare` made. */
async function atEachWrite(args, kind, prepare, check) {
  const folder = project({ total_megabytes: 1 })
  const prepared = prepare(folder)
  folder.run('cp -a . ../prepared')
  for (let at = 1; ; at++) {
    const result = await runWithFault(folder, args, { at, kind })
    if (!result.struck) {
      expect([result.exitCode, at > 5], result.all).toEqual([0, true])
      return
    }
    expect(
      objectsIn(folder.store).filter((id) => !readObject(folder.store, id)),
      `write ${at}`,
    ).toEqual([])
    check(folder, prepared, `write ${at}: ${result.all}`)
    folder.run('find . -mindepth 1 -delete; cp -a ../prepared/. .')
  }
}

test.each(['kill', 'ENOSPC'])(
  'a snapshot is whole or not listed, and the next one works: %s',
  { timeout: 600_000 },
  (kind) =>
    atEachWrite(
      ['snapshot'],
      kind,
      ({ files }) => files(),
      ({ history, files, store, begin }, before, where) => {
        expect(files(), where).toEqual(before)
        const isWhole = (step) =>
          [...history().before(step).files.values()].filter(({ now }) => hasObject(store, now.id)).length === 2
        expect(history().steps.every(isWhole), where).toBe(true)
        expect(isWhole(begin().step), where).toBe(true)
      },
    ),
)

test.each(['kill', 'ENOSPC'])(
  'an undo loses neither the old nor the new, and finishes when run again: %s',
  { timeout: 600_000 },
  (kind) =>
    atEachWrite(
      ['undo', '--yes'],
      kind,
      ({ files, step }) => {
        const before = files()
        step('rm .env; echo generated >src/a.txt')
        return { before, damaged: files() }
      },
      ({ files, history, undo, work, run, store }, { before, damaged }, where) => {
        const now = files()
        for (const path of Object.keys({ ...before, ...now }))
          expect([before[path], damaged[path]], where).toContain(now[path])
        if (history().stepToUndo(work)) expect(undo().left, where).toEqual([])
        expect(files(), where).toEqual(before)
        expect(String(readObject(store, run('echo generated | git hash-object --stdin'))), where).toBe('generated\n')
      },
    ),
)

test('pruning that is killed leaves every listed step whole, and its litter goes next time', { timeout: 600_000 }, () =>
  atEachWrite(
    ['snapshots', 'prune'],
    'kill',
    ({ step }) => {
      step('rm .env')
      for (let round = 0; round < 4; round++) step('head -c 200K /dev/urandom >model')
    },
    ({ history, store }, _, where) => {
      prune(store)
      const steps = history()
      const versions = steps.steps.flatMap((step) => [...steps.before(step).files.values()])
      expect(
        versions.filter(({ now }) => !hasObject(store, now.id)),
        where,
      ).toEqual([])
      expect(steps.steps.at(-1).command, where).toBe('rm .env')
      expect(steps.steps.length, where).toBeLessThan(5)
      expect(
        readdirSync(store.folder).filter((name) => name.endsWith('.tmp')),
        where,
      ).toEqual([])
    },
  ),
)
