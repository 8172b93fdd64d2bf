import { basename, dirname, isAbsolute, join } from 'node:path'
import { pathWithin } from '../../fs/files.js'
import { isRebuiltByName } from '../../snapshots/file-kinds.js'
import { listSome, plural } from '../../text/words.js'
import type { EffectOf } from '../effects.js'
import { isTemporary } from '../places.js'
import type { Invocation } from '../shell/host.js'
import { FRESH, isKnown, shown, UNKNOWN } from '../shell/values.js'
import type { Stop } from '../verdict.js'
import { GIT_ESSENTIAL } from '../vocabulary/names.js'
import { entriesOf, followed, isBareRepository, statsOf } from './disk.js'
import { guardForbiddenTargets } from './forbidden-targets.js'
import { commandToSave, lostWorkStop } from './lost-work.js'
import { isBuildOutput } from './only-copy.js'
import { guardOurPath } from './protected-paths.js'
import { type Survey, survey } from './survey.js'
import type { World } from './world.js'

export function judgeRemoval(world: World, call: Invocation, { paths, recursive }: EffectOf<'remove'>): void {
  const typed = paths.filter((path) => path !== '')
  if (call.elsewhere) {
    if (recursive && call.elsewhere === 'remote') judgeUnseenRemoval(world, call, typed)
    return
  }
  const named = typed.map((path) => world.disk.entryAt(call.cwd, path))
  const unknown = typed.filter((path, index) => !isKnown(named[index] ?? '') && !isInSpareFolder(world, call, path))
  if (unknown.length > 0) world.unknownTarget(call, `what "${shown(call.argv.slice(0, 6).join(' '))}" would remove`)
  const known = named.filter(isKnown)
  const swept = call.sweeps.filter(isKnown).map((folder) => world.disk.throughLinks(followed('/', folder)))
  const emptied = swept.filter((folder) => known.some((path) => dirname(path) === folder))
  const fatal = recursive
    ? [...known, ...emptied].find((path) => pathWithin(path, world.home) !== undefined)
    : undefined
  if (fatal) world.stop(call, catastrophe(fatal))
  else removePaths(world, call, recursive ? known : known.filter((path) => !statsOf(path)?.isDirectory()))
}

/** Whatever `$name` is, `dist/$name` and `/tmp/job-$name` reach only so far, and no work may lie there. */
function isInSpareFolder(world: World, call: Invocation, path: string): boolean {
  const [, start, stem = ''] = path.match(/^([^\uffff\ufffe]+)\/([^/\uffff]*)\uffff/) ?? []
  const folder = start === undefined || path.includes('..') ? UNKNOWN : followed(call.cwd, start)
  if (!isKnown(folder)) return false
  const contents = world.disk.realContentsOf(world.disk.throughLinks(folder)).filter(statsOf)
  if (contents.length === 0) return folder.includes(FRESH) || isRebuiltByName(basename(folder))
  const isScratch = (real: string): boolean => stem !== '' && isTemporary(join(real, stem)) && !world.repositoryAt(real)
  if (!contents.every((real) => isScratch(real) || isBuildOutput(world, real))) return false
  const reached = (real: string): string[] =>
    stem === '' ? [real] : entriesOf(real).flatMap(({ name }) => (name.startsWith(stem) ? [join(real, name)] : []))
  const { lost, repositories } = survey(world, contents.flatMap(reached))
  return lost.length + repositories.length === 0
}

function catastrophe(path: string): Stop {
  const loss = `This would erase ${path === '/' ? 'the whole file system' : `the home folder (${path})`}.`
  return { rule: 'remove-root-or-home', loss, target: path, stakes: { [`everything:${path}`]: 1 } }
}

/** On another machine, only a path's name can tell. */
function judgeUnseenRemoval(world: World, call: Invocation, paths: readonly string[]): void {
  const located = paths.map((path) => (isAbsolute(path) || !isKnown(call.cwd) ? path : `${call.cwd}/${path}`))
  const whole = located.map((path) => path.replace(/\/+\**$/, '')).find((path) => path === '' || path === world.home)
  const isDisposable = (path: string): boolean => isKnown(path) && !path.includes('..') && isRebuiltByName(path)
  if (whole !== undefined) world.stop(call, catastrophe(whole === '' ? '/' : '~'))
  else if (!located.every(isDisposable)) {
    world.unknownTarget(call, `what ${shown(listSome(paths))} holds on another machine or in a container`)
  }
}

/** Judges taking these real paths away, with all that lies under them. */
export function removePaths(world: World, call: Invocation, paths: readonly string[], onlyCount = false): void {
  const contents = paths.flatMap((path) => world.disk.realContentsOf(path))
  const inGit = (path: string): string | undefined => path.split('/.git/')[1]
  const essentials = contents.filter((path) => GIT_ESSENTIAL.test(inGit(path) ?? '') && statsOf(path))
  const found = survey(
    world,
    contents.filter((path) => inGit(path) === undefined),
  )
  const repositories = [...new Set([...found.repositories, ...essentials.map((path) => path.split('/.git/')[0] ?? '')])]
  const target = listSome(paths.map((path) => world.nameOf(path)))
  if (repositories.length > 0) {
    const where = listSome(repositories.map((path) => world.nameOf(isBareRepository(path) ? path : `${path}/.git`)))
    const loss = `This would destroy the git repository ${where}, with any commits, branches and stashes that exist only there.`
    const stakes = Object.fromEntries(
      repositories.map((path) => [`repository:${path}`, world.repositoryAt(path)?.weight() ?? 1]),
    )
    world.stop(call, { rule: 'remove-repository', loss, target, stakes })
  }
  const [firstLost] = onlyCount ? [] : found.lost
  if (firstLost) {
    const safer = commandToSave(world, world.repositoryAt(dirname(firstLost.path)), found.lost)
    world.stop(call, lostWorkStop(world, 'remove-uncommitted', found.lost, safer, target))
  }
  guardFileLimit(world, call, contents, found)
  if (repositories.length === 0)
    guardForbiddenTargets(world, call, [...new Set([...paths.filter(statsOf), ...found.inProject])])
  for (const path of paths) {
    // Another repository's `.git` is its history, and holds nothing of ours.
    if (basename(path) !== '.git' || dirname(path) === world.repositoryAt(world.cwd)?.root)
      guardOurPath(world, call, path, true)
    world.disk.remove(path, call.condition)
  }
}

export function guardFileLimit(world: World, call: Invocation, paths: readonly string[], found: Survey): void {
  world.filesRemoved += found.files
  const limit = world.policy.guard.removal_files
  if (found.files === 0 || world.filesRemoved <= limit) return
  const amount = `${found.countIsPartial ? 'at least ' : ''}${plural(world.filesRemoved, 'file')}`
  const target = listSome(paths.map((path) => world.nameOf(path)))
  world.stop(call, {
    rule: 'remove-many-files',
    loss: `This would remove ${amount} (${target}), and the limit is ${limit}.`,
    lost: { kind: 'files', paths: [...paths] },
    target,
    stakes: { [`files:${paths.length === 1 ? paths[0] : dirname(paths[0] ?? '')}`]: world.filesRemoved },
  })
}
