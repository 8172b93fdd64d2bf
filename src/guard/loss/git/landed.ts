import { join, relative } from 'node:path'
import { splitLines } from '../../../git/run.js'
import { isProtectedBranch } from '../../../policy/branches.js'
import type { World } from '../world.js'
import type { RepositoryModel } from './repository-model.js'

// Changes that live on under other commit ids: after a squash or a rebase, or once a stash is applied.

const COMMITS_COMPARED = 500
const FILES_NAMED = 300
const HUNKS_SEARCHED = 50
const MAINLINES_TRIED = 4
const INTEGRATION_BRANCH = /^(dev|develop|development|trunk|next|staging)$/
/** No context, so that a change is the same wherever other changes have moved it. */
const PATCH = [
  '-p',
  '-U0',
  '--full-index',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=none',
]

/** Each hunk as text that names its file. A binary file, a mode and an empty file each count as one. */
function hunksOf(patch: string): string[] {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .flatMap((file) => {
      const [header = '', ...hunks] = file.trimEnd().split(/\n@@ [^\n]*/)
      const [name] = header.split('\n')
      const whole = hunks.length === 0 ? header.match(/^index \w+\.\.(\w+)/m)?.slice(1) : undefined
      return [...(header.match(/^new mode \d+/m) ?? []), ...(whole ?? []), ...hunks].map((part) => `${name}\0${part}`)
    })
}

/** Counts repeats, so that the same line added a second time is a change of its own. */
function missingFrom(held: readonly string[], wanted: readonly string[]): string[] {
  const counts = new Map<string, number>()
  for (const hunk of held) counts.set(hunk, (counts.get(hunk) ?? 0) + 1)
  const take = (hunk: string | undefined): boolean => {
    const count = counts.get(hunk ?? '') ?? 0
    return count > 0 && Boolean(counts.set(hunk ?? '', count - 1))
  }
  const unmatched = wanted.filter((hunk) => !take(hunk))
  if (unmatched.length > HUNKS_SEARCHED) return unmatched
  return unmatched.filter(
    (hunk) => !take([...counts].find(([other, count]) => count > 0 && isPartOf(other, hunk))?.[0]),
  )
}

/** Git makes one hunk of a change and a later one on the next line. */
function isPartOf(whole: string, part: string): boolean {
  if (!whole.startsWith(part.slice(0, part.indexOf('\0') + 1)) || !part.includes('\0\n')) return false
  const block = (hunk: string, sign: string): string =>
    `${hunk
      .split('\n')
      .filter((line) => line.startsWith(sign))
      .join('\n')}\n`
  return ['-', '+'].every((sign) => `\n${block(whole, sign)}`.includes(`\n${block(part, sign)}`.replace('\n\n', '')))
}

function hunksOfCommits(repository: RepositoryModel, ids: readonly string[], paths: readonly string[] = []): string[] {
  const args = ['diff-tree', '--stdin', '--root', '--no-commit-id', '-r', ...PATCH, '--', ...paths]
  return ids.length > 0 ? hunksOf(repository.ask(args, `${ids.join('\n')}\n`)) : []
}

function hunksSince(
  repository: RepositoryModel,
  from: string,
  tips: readonly string[],
  files: readonly string[],
): string[] {
  const paths = files.length <= FILES_NAMED ? files.map((file) => `:(literal)${file}`) : []
  const args = [
    'rev-list',
    '--no-merges',
    '--full-history',
    `--max-count=${COMMITS_COMPARED}`,
    ...tips,
    `^${from}`,
    '--',
    ...paths,
  ]
  return hunksOfCommits(repository, splitLines(repository.tryAsk(args)), paths)
}

/** The files that differ between two commits, each with its id in the second. */
function filesChanged(repository: RepositoryModel, ...revisions: string[]): Map<string, string> {
  const raw =
    repository.tryAsk(['diff-tree', '-r', '-z', '--root', '--no-commit-id', '--no-renames', ...revisions]) ?? ''
  return new Map([...raw.matchAll(/:\d+ \d+ \w+ (\w+) \w+\0([^\0]*)/g)].map(([, id = '', file = '']) => [file, id]))
}

/** HEAD and the branches that work is merged into, here and on the remotes, as earlier steps would leave them. */
function mainlinesOf(world: World, { refs }: RepositoryModel): string[] {
  const isMainline = (name: string): boolean => {
    const branch = name.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')
    return isProtectedBranch(world.policy, branch) || INTEGRATION_BRANCH.test(branch)
  }
  const names = [refs.fullName('origin/HEAD') ?? [], refs.head, refs.names().filter(isMainline)].flat()
  return [...new Set(names.flatMap((name) => refs.get(name)?.ids[0] ?? []))].slice(0, MAINLINES_TRIED)
}

/** Whether a mainline has taken in all that this tip changed, as one squashed commit or one by one. */
export function hasLanded(world: World, repository: RepositoryModel, tip: string): boolean {
  return mainlinesOf(world, repository).some((mainline) => {
    const base = repository.tryAsk(['merge-base', mainline, tip])
    if (!base || base === mainline) return false
    const files = [...filesChanged(repository, base, tip).keys()]
    const landed = files.length > 0 ? hunksSince(repository, base, [mainline], files) : []
    if (landed.length === 0) return false
    if (missingFrom(landed, hunksOfCommits(repository, [`${tip} ${base}`])).length === 0) return true
    // A merge may hold a resolution that none of its commits shows.
    const commits = splitLines(
      repository.ask(['rev-list', '--parents', `--max-count=${COMMITS_COMPARED}`, tip, `^${mainline}`]),
    )
    const isPlain = commits.length < COMMITS_COMPARED && commits.every((line) => line.split(' ').length === 2)
    return isPlain && missingFrom(landed, hunksOfCommits(repository, commits)).length === 0
  })
}

/** Whether all that a stash holds is in the work tree or has been committed since. */
export function isStashApplied(world: World, repository: RepositoryModel, id: string): boolean {
  const { work, root, refs } = repository
  const [, base = '', index, untracked] = repository.ask(['rev-list', '--parents', '--max-count=1', id]).split(' ')
  const edited = filesChanged(repository, base, id)
  // A version that was staged and then edited again is in the stash alone.
  const staged = index ? filesChanged(repository, base, index) : new Map<string, string>()
  if ([...staged].some(([file, version]) => edited.get(file) !== version)) return false
  const files = [...edited.keys(), ...(untracked ? filesChanged(repository, untracked).keys() : [])]
  const head = refs.get(refs.head)?.ids[0]
  if (files.length > FILES_NAMED || !head) return false
  const wanted = hunksOfCommits(repository, [`${id} ${base}`, ...(untracked ? [untracked] : [])])
  const changed = files
    .map((file) => join(root, file))
    .filter((path) => !world.disk.isGone(path) && !world.disk.written.has(path) && !work.isChangedByEarlierStep(path))
  const pathspecs = (paths: string[]): string[] => paths.map((path) => `:(literal)${relative(root, path)}`)
  const inTracked =
    changed.length > 0 ? repository.ask(['diff-index', ...PATCH, head, '--', ...pathspecs(changed)]) : ''
  const branches = refs.names().filter((name) => name.startsWith('refs/heads/'))
  const tips = [head, ...branches.slice(0, COMMITS_COMPARED).flatMap((name) => refs.get(name)?.ids[0] ?? [])]
  const missing = missingFrom([...hunksOf(inTracked), ...hunksSince(repository, base, tips, files)], wanted)
  if (missing.length === 0) return true
  // Git compares no untracked file, and gives a changed binary file no id.
  const versions = new Map([...edited, ...(untracked ? filesChanged(repository, untracked) : [])])
  const same = changed
    .map((path) => relative(root, path))
    .filter((file) => missing.some((hunk) => hunk.startsWith(`a/${file} b/${file}\0`)))
    .filter((file) => repository.tryAsk(['hash-object', '--', file]) === versions.get(file))
  return missing.every((hunk) => same.some((file) => hunk.startsWith(`a/${file} b/${file}\0`)))
}
