import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { expect, test } from 'vitest'
import { isLocked, tryLock, withLock } from '../../src/fs/lock.js'
import { scratch } from '../support/scratch.js'

function lockingProcesses() {
  const folder = scratch()
  const outfile = join(folder.root, 'lock.cjs')
  buildSync({ entryPoints: ['src/fs/lock.ts'], bundle: true, platform: 'node', outfile })
  const prelude = `const { withLock } = require(${JSON.stringify(outfile)});`
  return { ...folder, lock: join(folder.work, 'lock'), run: (code) => folder.exec('node', ['-e', prelude + code]) }
}

test('parallel processes lose no update, starting from the lock of a killed one', async () => {
  const { run, read, write, work, lock } = lockingProcesses()
  write('count', '0')
  await run(`withLock('lock', () => process.kill(process.pid, 'SIGKILL'), { staleMs: 1e9 })`)
  expect(readdirSync(lock)).toHaveLength(1)
  expect(isLocked(lock)).toBe(false)
  const add = `withLock('lock', () => fs.writeFileSync('count', String(+fs.readFileSync('count') + 1)))`
  await Promise.all(Array.from({ length: 6 }, () => run(`for (let i = 0; i < 50; i++) ${add}`)))
  expect(read('count')).toBe('300')
  expect(readdirSync(work)).toEqual(['count'])
})

test('a live holder is respected until it releases', () => {
  const lock = join(scratch().work, 'lock')
  const release = tryLock(lock)
  expect(() => withLock(lock, () => 1, { waitMs: 20 })).toThrow(/still holds/)
  release()
  expect(withLock(lock, () => 1)).toBe(1)
})

test("a stale holder is replaced, and its late release leaves the new holder's lock", () => {
  const lock = join(scratch().work, 'lock')
  const releaseStale = tryLock(lock, { staleMs: 0 })
  expect(tryLock(lock)).toBeDefined()
  releaseStale()
  expect(isLocked(lock)).toBe(true)
})
