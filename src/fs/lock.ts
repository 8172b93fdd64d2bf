import { readlinkSync, renameSync, rmdirSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { attempt, hasCode, UserError } from '../errors.js'
import { sleep } from '../text/streams.js'
import { makeFolder, namesIn } from './files.js'

// A lock is a folder that holds one file, named after its holder. Renaming a ready folder into place takes it in one
// step. Clearing a dead holder removes that holder's own file, so two waiters can never clear each other's lock.

export interface LockOptions {
  /** How long to wait for the holder. */
  waitMs?: number
  /** After this long a holder counts as dead even if its process id is in use. Longer than the work can take. */
  staleMs?: number
}

export type Release = () => void

const DEFAULT_WAIT_MS = 15_000
const DEFAULT_STALE_MS = 10_000

/** Runs synchronous work while no other process holds the lock at `path`. Not re-entrant. */
export function withLock<Result>(path: string, work: () => Result, options: LockOptions = {}): Result {
  const release = tryLock(path, { waitMs: DEFAULT_WAIT_MS, ...options })
  if (!release) throw new UserError(`Another safety-hooks process still holds ${path}. Try again when it has finished.`)
  try {
    return work()
  } finally {
    release()
  }
}

/** The way to release the lock, or undefined if it stayed taken. By default it does not wait. */
export function tryLock(
  path: string,
  { waitMs = 0, staleMs = DEFAULT_STALE_MS }: LockOptions = {},
): Release | undefined {
  const deadline = Date.now() + waitMs
  for (let pause = 1; ; pause = Math.min(pause * 2, 25)) {
    const holder = `${processSpace()}-${process.pid}-${Date.now() + staleMs}`
    if (take(path, holder) || (clearDeadHolder(path) && take(path, holder))) return () => vacate(path, holder)
    if (Date.now() >= deadline) return undefined
    sleep(pause * (0.5 + Math.random()))
  }
}

export function isLocked(path: string): boolean {
  return namesIn(path).some(isAlive)
}

function take(path: string, holder: string): boolean {
  const draft = `${path}.${holder}.tmp`
  makeFolder(draft)
  try {
    writeFileSync(join(draft, holder), '')
    renameSync(draft, path)
    return true
  } catch (error) {
    vacate(draft, holder)
    // Windows answers EPERM when the folder exists.
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EPERM')) return false
    throw error
  }
}

function clearDeadHolder(path: string): boolean {
  const holders = namesIn(path)
  if (holders.some(isAlive)) return false
  vacate(path, ...holders)
  return true
}

function vacate(path: string, ...holders: string[]): void {
  try {
    for (const holder of holders) unlinkSync(join(path, holder))
    rmdirSync(path)
  } catch {
    // Someone else has cleared it, or already holds it.
  }
}

function isAlive(holder: string): boolean {
  const [space, pid, expiry] = holder.split('-')
  if (!(Date.now() < Number(expiry))) return false
  return space !== processSpace() || isRunning(Number(pid))
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return hasCode(error, 'EPERM')
  }
}

/** A process id says nothing outside its own container or sandbox. */
const processSpace = (): string => attempt(() => readlinkSync('/proc/self/ns/pid'))?.replace(/\D/g, '') ?? '0'
