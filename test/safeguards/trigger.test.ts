import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { census } from '../../src/safeguards/library.js'
import { bindRun, completeRun, runFolderOf, safeFolderName } from '../../src/safeguards/run.js'
import { safeDetail } from '../../src/safeguards/trigger.js'
import { PROJECT } from '../support/environment.mjs'
import { scratch } from '../support/scratch.js'
import { DRIVES_TERMINAL, line, logOf, writeRun } from './fixtures.js'

/** Runs a program that has the built `safeguardTriggered` as `fire`, and `context` for run `one` in the work folder. */
const program = (s, code: string, ...args: string[]) =>
  s.exec(process.execPath, [
    '-e',
    `const { safeguardTriggered: fire } = require(${JSON.stringify(join(PROJECT, 'dist/index.cjs'))})
    const context = { campaignDir: process.cwd(), runId: 'one', revision: 'abc' }; ${code}`,
    ...args,
  ])

describe('safeguardTriggered', () => {
  test('appends one line, prints the same to stderr, and binds a new run', async () => {
    const s = scratch()
    const { stdout, stderr } = await program(s, `fire('04-override', 'a | b', context)`)
    expect(stderr).toMatch(/^\d{4}-\d\d-\d\dT[\d:.]{12}Z \| 04-override \| a \| b$/)
    expect(stdout).toBe('')
    expect(s.read(logOf(s.work, 'one'))).toBe(`${stderr}\n`)
    expect(JSON.parse(s.read('safeguards/one/run.json')).revision).toBe('abc')
  })

  test.each(['undefined', `{ campaignDir: '', runId: 'x' }`, `{ campaignDir: 'here', runId: 'x' }`, '{}'])(
    'derives no folder from the working directory, given %s',
    async (context) => {
      const s = scratch()
      const { exitCode, stderr } = await program(s, `fire('04-override', 'seen', ${context})`)
      expect([exitCode, readdirSync(s.work)]).toEqual([0, []])
      expect(stderr).toContain('| 04-override | seen')
      expect(stderr.includes('must be an absolute path')).toBe(context !== 'undefined')
    },
  )

  test('counts the firing whatever a JavaScript caller passes', async () => {
    const s = scratch()
    const { exitCode } = await program(
      s,
      `fire('04-override', 'x', { ...context, revision() { throw new Error('no git') } })
      for (const detail of [undefined, Object.create(null), Symbol(), new Error('e')]) fire('04-override', detail, context)
      fire('a | b\\n2026-01-01T00:00:00Z | 02-force-push', 'x', context)`,
    )
    const { rows, malformed } = census([s.work])
    expect([exitCode, malformed]).toEqual([0, 0])
    expect(rows.filter((row) => row.fired).map((row) => [row.status, row.fired])).toEqual([
      ['active', 5],
      ['unknown', 1],
    ])
  })

  test('8 processes appending 1,000 lines each lose and interleave none', async () => {
    const s = scratch()
    const writer = `for (let n = 0; n < 1000; n++) fire('04-override', process.argv[1] + ':' + n + ' ' + 'x'.repeat(400), context)`
    await Promise.all([...'01234567'].map((id) => program(s, writer, id)))
    const lines = s.read(logOf(s.work, 'one')).split('\n')
    expect(lines.pop()).toBe('')
    expect(lines.filter((text) => !/^\S+Z \| 04-override \| \d:\d+ x{400}$/.test(text))).toEqual([])
    expect([lines.length, new Set(lines.map((text) => text.split(' ')[4])).size]).toEqual([8000, 8000])
    expect(census([s.work]).inconclusive).toEqual([])
  })

  test('a torn last line does not take the next event with it', async () => {
    const s = scratch()
    writeRun(s.work, 'one', line('02-force-push').slice(0, -1))
    await program(s, `fire('04-override', 'next', context)`)
    expect(s.read(logOf(s.work, 'one'))).toMatch(/\| x\n\S+ \| 04-override \| next\n$/)
  })

  test('a folder that cannot be written costs a warning and nothing more', async () => {
    const s = scratch()
    s.write('safeguards', 'a file, so that not even root can write below it')
    const { exitCode, stdout, stderr } = await program(s, `fire('04-override', 'seen', context); console.log('on')`)
    expect([exitCode, stdout]).toEqual([0, 'on'])
    expect(stderr).toMatch(/\| seen\n.*not in the log: ENOTDIR/)
  })

  test.runIf(existsSync('/dev/full'))('a run that lost an event to a full disk never passes for quiet', async () => {
    const s = scratch()
    const log = writeRun(s.work, 'one', null)
    symlinkSync('/dev/full', log)
    const { exitCode, stderr } = await program(s, `fire('04-override', 'seen', context)`)
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('ENOSPC')])
    rmSync(log)
    s.write(log, '')
    expect(census([s.work]).inconclusive).toMatchObject([{ runId: 'one', reason: 'events-lost' }])
  })

  test('a log that was deleted and began again is inconclusive', async () => {
    const s = scratch()
    writeRun(s.work, 'one', null)
    await program(s, `fire('04-override', 'seen', context)`)
    expect(census([s.work]).inconclusive).toMatchObject([{ runId: 'one', reason: 'events-lost' }])
  })
})

describe('the detail', () => {
  test('is one line of at most 500 characters, with no control characters', () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom(...'\n\r\x1b\x9b\u202e😀'), fc.string({ unit: 'binary' })),
    })
    fc.assert(
      fc.property(text, fc.integer({ min: 1, max: 900 }), (piece, times) => {
        const detail = safeDetail(piece.repeat(times))
        expect(detail.length).toBeLessThanOrEqual(500)
        expect(detail).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}]/u)
      }),
    )
  })

  test.each([
    'push to https://bot:hunter2@example.invalid/repo.git',
    'push to https://hunter2@example.invalid/repo.git',
    'curl https://example.invalid/?access_token=hunter2',
    `${'x'.repeat(475)} https://bot:hunter2-and-more@example.invalid`,
    `token=${'x'.repeat(4970)} https://bot:hunter2-and-more@example.invalid`,
  ])('holds no secret, case %#', (detail) => {
    expect(safeDetail(detail)).not.toContain('hunter')
  })
})

describe('a run', () => {
  test('has its own folder inside the campaign, whatever its id', () => {
    const id = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'./\\_a\0') }))
    fc.assert(
      fc.property(id, id, fc.constantFrom('', 'x'.repeat(300)), (one, other, prefix) => {
        const folder = runFolderOf({ campaignDir: '/campaign', runId: prefix + one })
        const name = safeFolderName(prefix + one)
        expect([dirname(folder), safeFolderName(name)]).toEqual(['/campaign/safeguards', name])
        expect(name).not.toMatch(DRIVES_TERMINAL)
        expect(name === safeFolderName(prefix + other)).toBe(one === other)
      }),
    )
  })

  test('keeps its folder from release to release', () => {
    expect(['local-2026-03-01', 'ci/7'].map(safeFolderName)).toMatchInlineSnapshot(`
      [
        "local-2026-03-01",
        "ci_7-505170c7",
      ]
    `)
  })

  test('is open again when it resumes, with its log and revision unchanged', () => {
    const s = scratch()
    const log = writeRun(s.work, 'one', line('04-override'))
    const context = { campaignDir: s.work, runId: 'one', revision: 'later' }
    bindRun(context)
    expect(readdirSync(dirname(log)).sort()).toEqual(['SAFEGUARDS_LOG.txt', 'run.json'])
    completeRun(context)
    expect(readdirSync(dirname(log))).toContain('completed')
    expect(readFileSync(log, 'utf8')).toBe(line('04-override'))
    expect(JSON.parse(s.read('safeguards/one/run.json')).revision).toBe('revision-of-one')
  })
})
