import { isUtf8 } from 'node:buffer'
import { basename, dirname, join } from 'node:path'
import { BY_PRODUCT_NAME } from '../../snapshots/file-kinds.js'
import { variableStop } from '../bypass.js'
import type { EffectOf, WriteMode } from '../effects.js'
import { fileWrittenAt } from '../places.js'
import type { Invocation } from '../shell/host.js'
import { isKnown, joined, type Output, shown, silence } from '../shell/values.js'
import { wildcardMatcher } from '../shell/wildcards.js'
import { isRemotePath } from '../vocabulary/files.js'
import { DISK_DEVICE, ENVIRONMENT_FILE, GIT_ESSENTIAL } from '../vocabulary/names.js'
import { entriesOf, followed, statsOf, unfollowed, upwardsFrom } from './disk.js'
import { contentsOf, hasSameBytes } from './file-contents.js'
import { guardForbiddenTargets } from './forbidden-targets.js'
import { commandToSave, lostWorkStop } from './lost-work.js'
import { guardOurPath } from './protected-paths.js'
import { judgeRemoval, removePaths } from './removal.js'
import { survey } from './survey.js'
import type { World } from './world.js'

export function judgeWrite(world: World, call: Invocation, { path, mode, content }: EffectOf<'write'>): void {
  if (DISK_DEVICE.test(path)) {
    const loss = `This would write over the disk ${shown(path)}.`
    world.stop(call, {
      verdict: 'needs-confirm',
      rule: 'wipe',
      loss,
      target: path,
      stakes: { [`disk:${path}`]: 1 },
    })
  }
  if (call.elsewhere || /^\/(dev|proc)\/(?!shm)/.test(path)) return
  const named = world.disk.entryAt(call.cwd, path)
  if (isKnown(named)) {
    const real = world.disk.throughLinks(fileWrittenAt(named))
    // A link is protected under its own name too.
    if (real !== named && !guardOurPath(world, call, named, false)) guardForbiddenTargets(world, call, [named])
    writeFile(world, call, real, mode, content)
    return
  }
  // Writing to a path that we cannot work out is everyday, as `>"$LOG"` is. Its known end may still be ours.
  guardOurPath(world, call, shown(`/${path}`), false)
  const onlyDestroys = /^(shred|truncate|dd)$/.test(call.program) && mode === 'replace'
  if (onlyDestroys) world.unknownTarget(call, `what ${call.program} would write over`)
}

function writeFile(world: World, call: Invocation, path: string, mode: WriteMode, content?: Output): void {
  const { disk } = world
  const existed = statsOf(path) !== undefined && !disk.isGone(path)
  const isOurs = guardOurPath(world, call, path, false)
  if (!(existed && /^(touch|ch(mod|own|attr))$/.test(call.program))) guardForbiddenTargets(world, call, [path])
  if (mode === 'touch' && (existed || call.program !== 'touch')) return
  if (!isOurs && mode === 'replace') judgeOverwrite(world, call, path, content)
  const before = mode === 'edit' ? (disk.written.get(path) ?? silence) : silence
  const isWhole = mode === 'replace' || !existed
  disk.written.set(path, content && isWhole ? joined([before, content]) : undefined)
  if (content && ENVIRONMENT_FILE.test(path)) world.afterWalk.push(() => judgeStoredVariables(world, call, content()))
  if (!path.includes('/.git/')) world.repositoryAt(dirname(path))?.work.noteWrite(path, existed)
}

function judgeOverwrite(world: World, call: Invocation, path: string, content: Output | undefined): void {
  const [repository, inGit = ''] = path.split('/.git/')
  if (repository && GIT_ESSENTIAL.test(inGit)) {
    removePaths(world, call, [path])
    return
  }
  const files = world.disk.realContentsOf(path).filter((real) => statsOf(real)?.isFile() && statsOf(real)?.size)
  const { lost } = survey(world, files)
  const name = world.nameOf(path)
  if (lost.length === 0) return
  const safer = commandToSave(world, undefined, lost)
  const found = world.stop(call, lostWorkStop(world, 'overwrite-uncommitted', lost, safer, name))
  // What a redirection writes is known only once its command has been followed.
  world.afterWalk.push(() => {
    const text = content?.()
    // A program writes its log anew on every run, which is no emptying.
    const isNewLog = BY_PRODUCT_NAME.test(path) && text?.trim() !== '' && !/^(|truncate|shred|dd)$/.test(call.program)
    const at = world.findings.indexOf(found)
    if (at !== -1 && (isNewLog || lost.every((file) => isContainedIn(file.path, text ?? ''))))
      world.findings.splice(at, 1)
  })
}

/** Whether the text has every line of the file, in order. */
function isContainedIn(path: string, text: string): boolean {
  const old = text === '' ? undefined : contentsOf(path)
  if (!old || old.size > old.start.length || !isUtf8(old.start)) return false
  const lines = text.split(/\r?\n/)
  let position = 0
  return old.start
    .toString()
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .every((line) => {
      position = lines.indexOf(line, position) + 1
      return position > 0
    })
}

/** A flag written into `.env` or a shell's start-up file is set for every later command. */
function judgeStoredVariables(world: World, call: Invocation, text: string): void {
  for (const [, name = '', value = ''] of text.matchAll(/^(?:export )?(\w+)=["']?([^\s"']*)/gm)) {
    const stop = variableStop(world.policy, name, value)
    if (stop) world.stop(call, stop)
  }
}

/** A patch keeps what it removes, so all that matters is whether it changes a protected file. */
export function judgePatch(world: World, call: Invocation, { files, input, folder }: EffectOf<'patch'>): void {
  const named = files.filter((file) => !/^(-$|\/dev\/)/.test(file))
  const text = named.length > 0 ? named.map((file) => world.disk.read(followed(call.cwd, file))).join('\n') : input()
  const start = followed(call.cwd, folder)
  if (call.elsewhere || !isKnown(text + start)) {
    world.unread.add('the patch')
    return
  }
  const root = (call.program === 'git' && world.repositoryAt(start)?.root) || start
  const headers = [...text.matchAll(/^--- (?:a\/)?([^\t\r\n]+).*\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+)/gm)]
  const paths = [...new Set(headers.flatMap((header) => header.slice(1)))].map((path) => followed(root, path))
  guardForbiddenTargets(
    world,
    call,
    paths.filter((path) => !guardOurPath(world, call, path, false)),
  )
}

export function makeFolder(world: World, call: Invocation, path: string): void {
  const real = followed(call.cwd, path)
  if (!isKnown(real) || call.elsewhere) return
  world.disk.madeAfresh.add(real)
  for (const folder of upwardsFrom(real)) world.disk.madeFolders.add(folder)
}

export function makeLink(world: World, call: Invocation, { target, path, overwrites }: EffectOf<'link'>): void {
  const place = unfollowed(call.cwd, path)
  const link = statsOf(place)?.isDirectory() ? join(place, basename(target)) : place
  if (call.elsewhere) return
  if (!isKnown(link)) {
    judgeWrite(world, call, { kind: 'write', path, mode: 'touch' })
    return
  }
  writeFile(world, call, link, overwrites ? 'replace' : 'touch')
  const real = followed(dirname(link), target)
  if (isKnown(real) && (overwrites || !statsOf(link) || world.disk.isGone(link))) world.disk.links.set(link, real)
}

export function judgeTransfer(world: World, call: Invocation, effect: EffectOf<'copy' | 'move'>): void {
  const { kind, sources, destination, overwrites } = effect
  if (call.elsewhere) return
  if (destination === '/dev/null' && kind === 'move') {
    judgeRemoval(world, call, { kind: 'remove', paths: sources, recursive: true })
    return
  }
  const place = followed(call.cwd, destination)
  if (!isKnown(place) || DISK_DEVICE.test(destination))
    judgeWrite(world, call, { kind: 'write', path: destination, mode: 'edit' })
  const intoFolder =
    effect.intoFolder ?? (world.disk.isFolder(place) || sources.length > 1 || destination.endsWith('/'))
  for (const source of sources) {
    const from = unfollowed(call.cwd, source)
    if (kind === 'move' && isKnown(from) && !guardOurPath(world, call, from, true) && statsOf(from))
      guardForbiddenTargets(world, call, [from])
    if (!isKnown(place)) continue
    const to = intoFolder ? join(place, basename(source)) : place
    if (to === from) continue
    arrive(world, call, from, to, overwrites)
    if (isKnown(from)) world.disk[kind](from, to, call.condition)
  }
}

function arrive(world: World, call: Invocation, from: string, to: string, overwrites: boolean): void {
  const { disk } = world
  if (statsOf(from)?.isDirectory()) {
    if (!statsOf(to)) guardOurPath(world, call, to, false)
    else for (const { name } of entriesOf(from)) arrive(world, call, join(from, name), join(to, name), overwrites)
    disk.madeFolders.add(to)
    return
  }
  if (statsOf(to)?.isDirectory() || (!overwrites && statsOf(to))) return
  if (!disk.written.has(from) && !disk.written.has(to) && hasSameBytes(to, from)) return
  // `jq … a >tmp && mv tmp a` is an edit.
  const isEdit = disk.written.has(from) && world.mentioned(to, call)
  writeFile(
    world,
    call,
    to,
    isEdit ? 'edit' : 'replace',
    disk.written.has(from) ? disk.written.get(from) : () => disk.read(from),
  )
}

/** `rsync --delete` removes from the destination whatever the sources lack. */
export function judgeMirror(
  world: World,
  call: Invocation,
  { sources, destination, excluded }: EffectOf<'mirror'>,
): void {
  const place = followed(call.cwd, destination)
  if (call.elsewhere || isRemotePath(destination) || !isKnown(place)) {
    world.unknownTarget(call, `what rsync --delete would remove from ${shown(destination)}`)
    return
  }
  const exclusions = excluded.map((pattern) => wildcardMatcher(pattern.replace(/^\/|\/$/g, '')))
  const extras = (from: string, to: string): string[] =>
    entriesOf(to).flatMap((entry) => {
      if (exclusions.some((matches) => matches(entry.name))) return []
      if (!statsOf(join(from, entry.name))) return [join(to, entry.name)]
      return entry.isDirectory() ? extras(join(from, entry.name), join(to, entry.name)) : []
    })
  const paths = sources.flatMap((source) =>
    extras(followed(call.cwd, source), /\/\.?$|^\.$/.test(source) ? place : join(place, basename(source))),
  )
  judgeRemoval(world, { ...call, sweeps: [place] }, { kind: 'remove', paths, recursive: true })
}
