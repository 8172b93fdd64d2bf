import type { Dirent, Stats } from 'node:fs'
import { basename, dirname } from 'node:path'
import { CACHE_NAME } from '../../snapshots/file-kinds.js'
import type { Follow, Invocation } from '../shell/host.js'
import { asLines, isKnown, shown, UNKNOWN } from '../shell/values.js'
import { entriesOf, statsOf, unfollowed } from './disk.js'
import { FindExpression, type Visit } from './find-expression.js'
import { isBuildOutput } from './only-copy.js'
import { guardOurPath } from './protected-paths.js'
import { judgeRemoval, removePaths } from './removal.js'
import { repositoriesIn } from './survey.js'
import type { World } from './world.js'
import { doesNothing, runForEach } from './xargs.js'

const ENTRIES_LIMIT = 100_000

function readFind(args: readonly string[]): { starts: string[]; expression: FindExpression } {
  const rest = args.slice(args.findIndex((arg) => !/^-([HLPEXsx]|O\d)$/.test(arg)))
  const found = rest.findIndex((arg) => /^(-.|[(!]$)/.test(arg))
  const end = found === -1 ? rest.length : found
  return {
    starts: end > 0 ? rest.slice(0, end) : ['.'],
    expression: new FindExpression(rest.slice(end), args.includes('-E')),
  }
}

/** Collects each action's entries. False if they cannot be known, or are too many to look at. */
function search(world: World, call: Invocation, starts: readonly string[], expression: FindExpression): boolean {
  const reals = starts.map((start) => unfollowed(call.cwd, start))
  if (call.elsewhere || !reals.every(isKnown) || !call.args.every(isKnown)) return false
  let left = ENTRIES_LIMIT
  const walk = (path: string, real: string, entry: Dirent | Stats | undefined, depth: number): void => {
    if (!entry || --left < 0 || world.disk.isTakenAway(real)) return
    const type = entry.isDirectory() ? 'd' : entry.isSymbolicLink() ? 'l' : 'f'
    const visit: Visit = { path, real, type, pruned: false }
    if (depth >= expression.minDepth) expression.test(visit)
    // Nothing inside a cache is anybody's work, and it may hold a million files.
    if (type !== 'd' || visit.pruned || depth >= expression.maxDepth || (depth > 0 && CACHE_NAME.test(basename(real))))
      return
    for (const inner of entriesOf(real))
      walk(`${path.replace(/\/$/, '')}/${inner.name}`, `${real === '/' ? '' : real}/${inner.name}`, inner, depth + 1)
  }
  for (const [index, real] of reals.entries()) walk(starts[index] ?? '', real, statsOf(real), 0)
  return left >= 0
}

export function printedByFind(world: World, call: Invocation): string {
  const { starts, expression } = readFind(call.args)
  const prints = expression.actions.filter(({ kind }) => kind === 'print')
  if (prints.some(({ argv }) => argv.length > 0) || !search(world, call, starts, expression)) return UNKNOWN
  return asLines(prints.flatMap(({ visits }) => visits.map(({ path }) => path)))
}

export function judgeFind(world: World, call: Invocation, args: readonly string[], follow: Follow): void {
  const { starts, expression } = readFind(args)
  const started = expression.actions.filter(({ kind }) => kind !== 'print')
  const actions = started.filter(({ kind, argv }) => kind === 'delete' || !doesNothing(call, argv))
  for (const { argv } of started.filter((action) => !actions.includes(action)))
    runForEach({ argv, placeholder: '{}', perItem: true }, [UNKNOWN], follow)
  if (actions.length === 0 || call.elsewhere === 'disposable') return
  if (expression.deletesEverything && blocksUnfiltered(world, call, starts)) return
  const sweeps = expression.hasFilter ? [] : starts.map((start) => unfollowed(call.cwd, start))
  if (sweeps.some((start) => start === '/' || start === world.home) && actions.some(({ argv }) => argv[0] === 'rm')) {
    judgeRemoval(world, call, { kind: 'remove', paths: starts, recursive: true })
    return
  }
  for (const start of expression.deletesEverything ? starts : [])
    guardOurPath(world, call, unfollowed(call.cwd, start), true)
  const isListed = search(world, call, starts, expression)
  for (const { kind, argv, batches, visits } of actions) {
    if (kind === 'delete' && isListed)
      removePaths(
        world,
        call,
        visits.filter(({ type }) => type !== 'd').map(({ real }) => real),
      )
    else if (kind === 'delete')
      judgeRemoval(world, call, { kind: 'remove', paths: call.elsewhere ? starts : [UNKNOWN], recursive: true })
    else if (kind === 'execdir' && isListed) {
      for (const { real } of visits)
        runForEach({ argv, placeholder: '{}', perItem: true, cwd: dirname(real) }, [`./${basename(real)}`], follow)
    } else {
      const items = isListed ? visits.map(({ path }) => path) : [UNKNOWN]
      runForEach({ argv, placeholder: '{}', perItem: !batches }, items, follow)
    }
  }
}

/** Emptying a build folder, or one that is not there, loses nothing however it is spelled. */
function blocksUnfiltered(world: World, call: Invocation, starts: readonly string[]): boolean {
  const isExpendable = (path: string): boolean =>
    isKnown(path) &&
    !call.elsewhere &&
    (!statsOf(path) || (isBuildOutput(world, path) && repositoriesIn(path).length === 0))
  const start = starts.find((typed) => !isExpendable(unfollowed(call.cwd, typed)))
  if (start === undefined) return false
  const real = unfollowed(call.cwd, start)
  const name = isKnown(real) ? world.nameOf(real) : shown(start)
  const loss = `find -delete has no filter here, so it would erase every file under ${name}.`
  const stakes = { [`everything:${real}`]: 1 }
  world.stop(call, {
    verdict: 'block',
    rule: 'find-delete-unfiltered',
    loss,
    target: name,
    stakes,
  })
  return true
}
