import { basename, dirname } from 'node:path'
import type { GuardRuleId } from '../../policy/guard-rules.js'
import { shellQuote } from '../../text/shell-quote.js'
import { countLines, listSome, plural } from '../../text/words.js'
import type { Stop } from '../verdict.js'
import { bytesOf, statsOf } from './disk.js'
import type { RepositoryModel } from './git/repository-model.js'
import type { World } from './world.js'

const FILES_MEASURED = 200
const FILES_COPIED = 5

/** Content that exists nowhere else. */
export interface LostFile {
  path: string
  lines: number
}

/** Only so many files are read; the rest count as no lines. */
export function wholeFiles(paths: readonly string[]): LostFile[] {
  return paths.map((path, index) => ({ path, lines: index < FILES_MEASURED ? countLines(bytesOf(path) ?? '') : 0 }))
}

export function totalLines(lost: readonly LostFile[]): number {
  return lost.reduce((sum, { lines }) => sum + lines, 0)
}

/** "120 uncommitted lines in src/a.txt". */
function describe(world: World, lost: readonly LostFile[]): string {
  const [first, ...others] = lost
    .toSorted((one, other) => other.lines - one.lines)
    .map(({ path, lines }) => {
      if (statsOf(path)?.isDirectory()) return `the untracked folder ${world.nameOf(path)}`
      const isIgnored = world.repositoryAt(dirname(path))?.work.isIgnored(path)
      if (isIgnored) return `the ignored file ${world.nameOf(path)}`
      const amount = lines > 0 ? plural(lines, 'uncommitted line') : 'the uncommitted change'
      return `${amount} in ${world.nameOf(path)}`
    })
  const lines = `${lost.length > FILES_MEASURED ? 'at least ' : ''}${plural(totalLines(lost), 'line')}`
  const total = others.length > 2 ? ` (${lines} in ${plural(lost.length, 'file')})` : ''
  return listSome([first ?? '', ...others]) + total
}

/** A command that keeps all these files: a stash where git would make one that holds them, and otherwise a temporary folder. */
export function commandToSave(
  world: World,
  repository: RepositoryModel | undefined,
  lost: readonly LostFile[],
): string | undefined {
  const paths = lost.map(({ path }) => path)
  if (
    repository?.work.canStash() &&
    paths.every((path) => world.repositoryAt(dirname(path)) === repository && repository.work.changeOf(path))
  ) {
    const untracked = paths.some((path) => repository.work.changeOf(path)?.untracked)
    return `${world.gitIn(repository)} stash push${untracked ? ' --include-untracked' : ''}`
  }
  // Two files of one name would overwrite each other in the copy.
  if (paths.length > FILES_COPIED || new Set(paths.map((path) => basename(path))).size < paths.length) return undefined
  const names = paths.map((path) => shellQuote(world.nameOf(path)))
  // What is staged would be lost all the same once its file is out of the way.
  const isStaged = paths.some((path) => world.repositoryAt(dirname(path))?.work.changeOf(path)?.staged)
  return `${isStaged ? 'cp -Rv' : 'mv -v'} ${names.join(' ')} "$(mktemp -d)"`
}

export function lostWorkStop(
  world: World,
  rule: GuardRuleId,
  lost: readonly LostFile[],
  safer: string | undefined,
  target?: string,
): Stop {
  const stakes = Object.fromEntries(lost.map(({ path, lines }) => [`lines:${path}`, Math.max(lines, 1)]))
  const loss = `This would destroy ${describe(world, lost)}.`
  const paths = lost.map(({ path }) => path)
  return { rule, loss, lost: { kind: 'files', paths }, safer, target, stakes }
}
