import { dirname, join } from 'node:path'
import { pathWithin } from '../../../fs/files.js'
import { splitLines } from '../../../git/run.js'
import { gitignoreMatcher } from '../../../policy/forbidden-targets.js'
import { isCache } from '../../../snapshots/file-kinds.js'
import { isKnown } from '../../shell/values.js'
import { followed, statsOf } from '../disk.js'
import { commandToSave, lostWorkStop, wholeFiles } from '../lost-work.js'
import { isBuildOutput, isOnlyCopy } from '../only-copy.js'
import { guardOurPath } from '../protected-paths.js'
import { guardFileLimit, removePaths } from '../removal.js'
import { repositoriesIn, survey } from '../survey.js'
import { discard, pathspecsOf } from './discarding.js'
import { discardSubmodules } from './inner-trees.js'
import { type LocalStep, pathspecMatcher } from './step.js'

export function clean(step: LocalStep): void {
  const { world, call, options, repository, git } = step
  const { work, root } = repository
  const needsForce = !/^(false|no|off|0)$/i.test(
    git.config['clean.requireforce'] ?? repository.setting('clean.requireforce') ?? '',
  )
  if (options.has('dry-run', 'interactive') || (needsForce && !options.has('force'))) return
  const matches = pathspecMatcher(step, options.operands.length > 0 ? options.operands : ['.'])
  const isExcluded = gitignoreMatcher(options.values('exclude'))
  const entersFolders = options.has('d') || options.operands.length > 0
  const trackedFolders = new Map<string, boolean>([
    [root, true],
    [step.cwd, true],
  ])
  const isBulk = (path: string): boolean => work.changeOf(path)?.bulk === true
  const isNamedInside = (path: string): boolean =>
    isBulk(path) &&
    ['.', ...options.operands].some((typed) => /^[*?]/.test(typed) || followed(step.cwd, typed).startsWith(`${path}/`))
  // Given any path inside an ignored folder, -X takes the whole folder.
  const isWholeIgnored = (path: string): boolean =>
    options.has('X') && options.operands.some((typed) => followed(step.cwd, typed).startsWith(`${path}/`))
  const isUnignored = gitignoreMatcher(
    options.values('exclude').flatMap((pattern) => pattern.match(/^!(.+)/)?.[1] ?? []),
  )
  const isReached = (path: string): boolean => {
    if (!(matches(path) || isNamedInside(path) || isWholeIgnored(path)) || world.disk.isGone(path)) return false
    const isKept = options.has('X') ? isUnignored : isExcluded
    if (isKept(`${pathWithin(root, path)}${statsOf(path)?.isDirectory() ? '/' : ''}`)) return false
    const folder = dirname(path)
    if (!entersFolders && !trackedFolders.has(folder)) trackedFolders.set(folder, holdsTrackedFiles(step, folder))
    return (
      entersFolders || isNamedInside(path) || (trackedFolders.get(folder) === true && !statsOf(path)?.isDirectory())
    )
  }
  const untracked = options.has('X') ? [] : work.changes().flatMap(([path, change]) => (change.untracked ? [path] : []))
  const ignored = options.has('x', 'X') ? work.ignoredEntries().filter(isReached) : []
  // With -x alone, a path inside an ignored folder goes by itself.
  const inIgnored = options.has('x') ? options.operands.map((typed) => followed(step.cwd, typed)) : []
  const named = inIgnored.filter((path) => isKnown(path) && work.isIgnored(path) && work.ignoredEntryOf(path) !== path)
  const removed = untracked.filter(isReached)
  // Git leaves a nested repository alone unless it is forced twice.
  const folders = [...removed, ...ignored].filter((path) => statsOf(path)?.isDirectory())
  const nested = options.values('force').length > 1 ? folders.flatMap(repositoriesIn) : []
  if (nested.length > 0) removePaths(world, call, nested)
  const isWork = (path: string): boolean =>
    isBulk(path)
      ? !isCache(path.slice(root.length)) && !world.disk.hasCopyOf(path)
      : !folders.includes(path) && (!statsOf(path) || isOnlyCopy(world, path))
  const found = survey(world, [...ignored, ...named], true)
  const lost = [...wholeFiles(removed.filter(isWork)), ...found.lost]
  if (lost.length > 0) {
    world.discardedIn.add(repository)
    world.stop(call, lostWorkStop(world, 'clean-untracked', lost, commandToSave(world, repository, lost)))
  }
  const counted = [...ignored, ...named].filter((path) => !isBuildOutput(world, path))
  guardFileLimit(world, call, counted, found)
  for (const path of [...removed, ...ignored]) work.set(path, undefined, call.condition)
}

function holdsTrackedFiles({ repository }: LocalStep, folder: string): boolean {
  const isStaged = repository.work.changes().some(([path, { staged }]) => staged && path.startsWith(`${folder}/`))
  return isStaged || repository.ask(['--literal-pathspecs', 'ls-files', '--', folder]) !== ''
}

/** `git rm` refuses by itself to drop a changed file, unless it is forced. */
export function remove(step: LocalStep): void {
  const { world, call, options, repository } = step
  const { work } = repository
  const pathspecs = pathspecsOf(step, options.operands)
  if (options.has('dry-run') || pathspecs.length === 0) return
  const matches = pathspecMatcher(step, pathspecs)
  for (const typed of pathspecs) guardOurPath(world, call, followed(step.cwd, typed), true)
  if (options.has('cached')) {
    work.later(() => {
      for (const [path, change] of work.changes())
        if (matches(path)) work.set(path, { untracked: true, fresh: change.fresh })
    })
    return
  }
  if (options.has('force')) {
    discard(step, { pathspecs, staged: true })
    discardSubmodules(step, pathspecs, false)
  }
  if (!pathspecs.every(isKnown)) return
  const tracked = splitLines(repository.tryAsk(['ls-files', '-z', '--full-name', '--', ...pathspecs], step.cwd), '\0')
  const files = tracked.map((path) => join(repository.root, path))
  const isRefused = !options.has('force') && files.some((path) => work.changeOf(path))
  // A submodule's history stays in the git folder.
  if (!isRefused)
    removePaths(
      world,
      call,
      files.filter((path) => !statsOf(path)?.isDirectory()),
      true,
    )
}

export function move({ options, follow, cwd }: LocalStep): void {
  const flags = options.has('force') ? [] : ['-n']
  if (!options.has('dry-run')) follow({ kind: 'run', argv: ['mv', ...flags, '--', ...options.operands], cwd })
}
