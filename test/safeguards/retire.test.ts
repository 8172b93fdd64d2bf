import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratch } from '../support/scratch.js'
import { INVENTORY, inventoryOf, line, writeRun } from './fixtures.js'

const ORIGINAL = inventoryOf('101-retry')
const QUIET = '--reached r1 --reached r2 --reason settled'

/** A repository with one sensor, and campaigns `a` and `b` that hold one quiet completed run each. */
async function setUp() {
  const s = scratch()
  await s.sh('git init -q')
  s.write(INVENTORY, ORIGINAL)
  const [a, b] = ['a', 'b'].map((name) => join(s.work, name))
  writeRun(a, 'r1', line('04-override'))
  writeRun(b, 'r2')
  const retire = (flags: string, name = '101-retry') => s.attempt(`safety-hooks safeguard retire ${name} a b ${flags}`)
  return { ...s, a, b, retire }
}

test('a quiet sensor leaves a tombstone, and its evidence as a commit message', async () => {
  const s = await setUp()
  const { exitCode, stdout } = await s.retire(QUIET)
  expect(exitCode).toBe(0)
  expect(stdout).toMatchInlineSnapshot(`
    "Retire safeguard 101-retry

    Ground: quiet
    Reason: settled
    Recorded: 0 firings in 2 runs
    Campaign: a
    Campaign: b
    Reached the sensor's code: run r1, at revision-of-r1
    Reached the sensor's code: run r2, at revision-of-r2
    Retired by: Tester <tester@example.invalid>"
  `)
  expect(JSON.parse(s.read(INVENTORY)).sensors['101-retry']).toMatchObject({
    introduced: '2026-01-01',
    retired: { ground: 'quiet', reason: 'settled', evidence: { campaigns: ['a', 'b'], runs: 2, fired: 0 } },
  })
  const { rows } = JSON.parse(await s.sh('safety-hooks census a b --json'))
  expect(rows.at(-1)).toMatchObject({ name: '101-retry', status: 'retired' })
  expect(await s.sh('safety-hooks safeguard add next')).toBe('102-next')
})

test('a replaced sensor needs no silence, and its tombstone is never rewritten', async () => {
  const s = await setUp()
  writeRun(s.a, 'loud', line('101-retry'), 'unbound')
  const { stdout } = await s.retire(`--replaced-by 'the retries metric'`)
  expect(stdout).toContain('Replaced by: the retries metric\nRecorded: 1 firing in 3 runs, 1 of them inconclusive')
  const retired = s.read(INVENTORY)
  expect((await s.retire('--replaced-by other')).stderr).toContain('already retired')
  expect(s.read(INVENTORY)).toBe(retired)
})

test('runs that ended just before the sensor was added gave it no opportunity', async () => {
  const s = await setUp()
  await s.sh('safety-hooks safeguard add late')
  expect((await s.retire(QUIET, '102-late')).stdout).toMatch(/^no-opportunity.*r1 ended before.*r2 ended before/s)
})

test('the runs of `gate run` are evidence, and what fires inside one counts', async () => {
  const s = await setUp()
  const run = (command: string) => `RSI_MODE=enabled safety-hooks gate run -- ${command}`
  await s.sh('safety-hooks safeguard add loud')
  const first = await s.sh(run('printenv SAFETY_HOOKS_RUN_ID'))
  const second = await s.sh(run(`sh -c 'safety-hooks safeguard fire loud x; echo $SAFETY_HOOKS_RUN_ID'`))
  const retire = (name: string) =>
    s.cli(['safeguard', 'retire', name, '--reached', first, '--reached', second, '--reason', 'settled'])
  expect((await retire('loud')).stdout).toMatch(/^inconclusive.*fired 1 time/s)
  expect((await retire('retry')).stdout).toContain('Recorded: 0 firings in 2 runs')
})

test('runs that share an id are named by their folders', async () => {
  const s = await setUp()
  writeRun(s.b, 'r1')
  expect((await s.retire(QUIET)).stderr).toContain('Name it by its folder')
  const { stdout } = await s.retire('--reached a/safeguards/r1 --reached b/safeguards/r1/ --reason settled --json')
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'retired', tombstone: { evidence: { runs: 3 } } })
})

describe('the sensor stays', () => {
  const nothing = () => {}
  test.each([
    ['no run is named', nothing, '--reason settled', 'no-opportunity', 'this has 0'],
    ['one run is named twice', nothing, '--reached r1 --reached a/safeguards/r1', 'no-opportunity', 'this has 1'],
    [
      'a run is older',
      (s) => s.write('b/safeguards/r2/completed', '2025-12-31T23:00:00Z'),
      QUIET,
      'no-opportunity',
      'before',
    ],
    ['it fired', (s) => writeRun(s.b, 'r3', line('101-retry')), QUIET, 'inconclusive', 'fired 1 time'],
    ['it fired before a move', (s) => writeRun(s.b, 'r3', line('105-retry')), QUIET, 'inconclusive', 'fired 1 time'],
    ['a log is absent', (s) => writeRun(s.b, 'r3', null), QUIET, 'inconclusive', 'r3 (its log is absent)'],
    ['a log is unbound', (s) => writeRun(s.b, 'r3', '', 'unbound'), QUIET, 'inconclusive', 'never bound'],
    ['a line is torn', (s) => writeRun(s.b, 'r3', line('101-retry').slice(0, 30)), QUIET, 'inconclusive', 'LOG.txt:1'],
    ['a run is unfinished', (s) => writeRun(s.b, 'r2', '', 'bound'), QUIET, 'inconclusive', 'r2 never completed'],
    ['a run is unknown', nothing, `${QUIET} --reached r9`, 'inconclusive', 'r9 is not in these campaigns'],
    ['a campaign is empty', (s) => mkdirSync(join(s.work, 'c')), `c ${QUIET}`, 'inconclusive', 'holds no runs'],
    ['the reason is blank', nothing, `--reached r1 --reached r2 --reason ' '`, 'inconclusive', '--reason'],
  ])('when %s', async (_, arrange, flags, outcome, shortfall) => {
    const s = await setUp()
    arrange(s)
    const { exitCode, stdout } = await s.retire(flags)
    expect([exitCode, stdout.split('\n')[0]]).toEqual([1, `${outcome}: 101-retry stays.`])
    expect(stdout).toContain(shortfall)
    expect(s.read(INVENTORY)).toBe(ORIGINAL)
  })

  test.each([
    ['04-override', '--replaced-by x', 'is built in'],
    ['101-retyr', '--replaced-by x', 'nearest name is 101-retry'],
    ['101-retry', `--replaced-by ''`, '--replaced-by must say'],
    ['101-retry', `--replaced-by x ${QUIET}`, 'Choose one ground'],
  ])('on bad usage: %s %s', async (name, flags, message) => {
    const s = await setUp()
    const { exitCode, stderr } = await s.retire(flags, name)
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)])
    expect(s.read(INVENTORY)).toBe(ORIGINAL)
  })
})
