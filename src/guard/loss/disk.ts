import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { attempt } from '../../errors.js'
import { pathWithin, realPathOf } from '../../fs/files.js'
import { isFolder } from '../places.js'
import { type Condition, holds, pathFrom } from '../shell/host.js'
import { isKnown, type Output, UNKNOWN } from '../shell/values.js'
import { contentsOf, onDisk } from './file-contents.js'

const ENTERS_FOLDER = /(^|\/)\.{0,2}$/

/** The file that a write to this path reaches. */
export function followed(cwd: string, path: string): string {
  const absolute = pathFrom(cwd, path)
  if (!isKnown(absolute)) return UNKNOWN
  // Not normalised first: `link/..` is the parent of what the link points at.
  return realPathOf(isAbsolute(path) ? path : `${cwd}/${path}`)
}

/** The entry that a removal of this path takes away: a link itself, unless a slash follows it. */
export function unfollowed(cwd: string, path: string): string {
  if (ENTERS_FOLDER.test(path)) return followed(cwd, path)
  return isKnown(pathFrom(cwd, path)) ? join(followed(cwd, dirname(path)), basename(path)) : UNKNOWN
}

export function statsOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(onDisk(path), { throwIfNoEntry: false }))
}

/** Nothing for a folder that cannot be read, which the command could not read either. */
export function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(onDisk(folder), { withFileTypes: true })) ?? []
}

export function isBareRepository(folder: string): boolean {
  return Boolean(
    statsOf(join(folder, 'HEAD'))?.isFile() && ['objects', 'refs'].every((name) => isFolder(join(folder, name))),
  )
}

export function bytesOf(path: string): Buffer | undefined {
  return attempt(() => contentsOf(path)?.start)
}

/** The path itself, then each folder above it. */
export function* upwardsFrom(path: string): Generator<string> {
  for (let current = path; ; current = dirname(current)) {
    yield current
    if (dirname(current) === current) return
  }
}

function relocated(path: string, places: ReadonlyMap<string, string>): string {
  if (!isKnown(path)) return path
  // Latest first, since a later link may point at an earlier one.
  return [...places].reduceRight((current, [place, source]) => {
    const inner = pathWithin(place, current)
    return inner === undefined ? current : join(source, inner)
  }, path)
}

/** What the earlier steps of a command would have done to the disk. All paths are real and absolute. */
export class Disk {
  readonly written = new Map<string, Output | undefined>()
  /** New folders and repositories that are the agent run's own. */
  readonly madeAfresh = new Set<string>()
  /** For each ignored folder asked about so far, whether a tool filled it. */
  readonly toolFolders = new Map<string, boolean>()
  readonly madeFolders = new Set<string>()
  /** Made by `git init`, `git clone` or `git worktree add`. */
  readonly newRepositories = new Set<string>()
  /** Each link that would be made, with what it points at. */
  readonly links = new Map<string, string>()
  private readonly gone = new Map<string, Condition | undefined>()
  private readonly copies = new Map<string, { to: string; condition: Condition | undefined }>()
  private readonly beingRead = new Set<string>()
  private readonly origins = new Map<string, string>()

  remove(path: string, condition: Condition | undefined): void {
    this.gone.set(path, condition)
    if (holds(condition)) this.links.delete(path)
  }

  copy(from: string, to: string, condition: Condition | undefined): void {
    this.copies.set(from, { to, condition })
  }

  move(from: string, to: string, condition: Condition | undefined): void {
    for (const origin of this.realContentsOf(from)) this.origins.set(join(to, pathWithin(from, origin) ?? ''), origin)
    this.origins.delete(from)
    this.gone.set(from, condition)
  }

  /** The new files and folders that would be made. What is only moved, or copied and then removed, is still somebody's work. */
  created(): string[] {
    const lastCopies = [...this.copies].flatMap(([from, { to }]) => (this.isGone(from) ? [to] : []))
    const carried = new Set([...this.origins].flatMap(([to, from]) => (statsOf(from) ? [to] : [])).concat(lastCopies))
    return [...this.written.keys(), ...this.madeAfresh].filter((path) => !statsOf(path) && !carried.has(path))
  }

  throughLinks(path: string): string {
    return relocated(path, this.links)
  }

  /** As `unfollowed`, with the links that earlier steps would make. */
  entryAt(cwd: string, path: string): string {
    const entry = unfollowed(cwd, path)
    return this.links.has(entry) && !ENTERS_FOLDER.test(path) ? entry : this.throughLinks(entry)
  }

  /** Where to look today for what earlier steps would link or move to this path. */
  sourceOf(path: string): string {
    return relocated(this.throughLinks(path), this.origins)
  }

  isTakenAway(path: string): boolean {
    return this.gone.has(path) && holds(this.gone.get(path))
  }

  isGone(path: string): boolean {
    return this.gone.size > 0 && [...upwardsFrom(path)].some((above) => this.isTakenAway(above))
  }

  hasCopyOf(path: string): boolean {
    if (this.copies.size === 0) return false
    return [...upwardsFrom(path)].some((above) => {
      const copy = this.copies.get(above)
      return (
        copy !== undefined && holds(copy.condition) && ![...upwardsFrom(copy.to)].some((place) => this.gone.has(place))
      )
    })
  }

  /** Where the things that would be at this path are now: there, or wherever earlier steps would move them from. */
  realContentsOf(path: string): string[] {
    const moved = [...this.origins].flatMap(([to, from]) => {
      const inner = pathWithin(to, path)
      if (inner !== undefined) return [join(from, inner)]
      return pathWithin(path, to) === undefined ? [] : [from]
    })
    return this.isGone(path) ? moved : [path, ...moved]
  }

  isFolder(path: string): boolean {
    if (!isKnown(path)) return false
    const real = this.throughLinks(realPathOf(path))
    return this.madeFolders.has(real) || this.newRepositories.has(real) || this.realContentsOf(real).some(isFolder)
  }

  read(path: string): string {
    if (!isKnown(path)) return UNKNOWN
    const real = realPathOf(path)
    if (this.written.has(real)) return this.writtenTo(real)
    return real === '/dev/null' ? '' : (bytesOf(real)?.toString() ?? UNKNOWN)
  }

  /** `cat a b >a` reads a file that the shell has already emptied. */
  private writtenTo(path: string): string {
    if (this.beingRead.has(path)) return ''
    this.beingRead.add(path)
    const text = this.written.get(path)?.() ?? UNKNOWN
    this.beingRead.delete(path)
    return text
  }
}
