import { type GitPlace, git, revisionRange, splitLines, tryGit } from './run.js'

const PATHS_IN_ONE_SEARCH = 50
const REFLOG_ENTRIES = 50

export interface Commit {
  id: string
  parents: string[]
}

function revList(
  place: GitPlace,
  flags: string[],
  from: readonly string[],
  notFrom: readonly string[],
  paths: readonly string[] = [],
): string[] {
  const args = ['--literal-pathspecs', 'rev-list', '--ignore-missing', ...flags, '--stdin', '--', ...paths]
  return splitLines(git(place, args, { input: revisionRange(from, notFrom) }))
}

/** The commits that `tip` has and none of `known` has, newest first. */
export function commitsBeyond(place: GitPlace, tip: string, known: readonly string[]): Commit[] {
  return revList(place, ['--parents'], [tip], known).map((line) => {
    const [id = '', ...parents] = line.split(' ')
    return { id, parents }
  })
}

/** The newest commits that `tip` shares with any of `others`. */
export function mergeBases(place: GitPlace, tip: string, others: readonly string[]): string[] {
  const fresh = commitsBeyond(place, tip, others)
  if (fresh.length === 0) return [tip]
  const freshIds = new Set(fresh.map(({ id }) => id))
  return independentCommits(
    place,
    fresh.flatMap(({ parents }) => parents.filter((parent) => !freshIds.has(parent))),
  )
}

/** Those that are not in another one's history. */
export function independentCommits(place: GitPlace, commits: readonly string[]): string[] {
  const distinct = [...new Set(commits)]
  return distinct.length < 2 ? distinct : splitLines(git(place, ['merge-base', '--independent', ...distinct]))
}

/** The newest commits in a range that change one of these paths. Of many paths, their top folders are looked for. */
export function commitsTouching(
  place: GitPlace,
  range: { from: readonly string[]; notFrom: readonly string[] },
  paths: readonly string[],
  limit: number,
  { merges = false } = {},
): string[] {
  const flags = ['--full-history', ...(merges ? [] : ['--no-merges']), `--max-count=${limit}`]
  return revList(place, flags, range.from, range.notFrom, fewPaths(paths) ?? [])
}

/** These paths if they are few, else their top folders if those are. */
export function fewPaths(paths: readonly string[], limit = PATHS_IN_ONE_SEARCH): string[] | undefined {
  return [paths, paths.map((path) => path.split('/')[0] ?? path)]
    .map((all) => [...new Set(all)])
    .find((names) => names.length <= limit)
}

/** Where a branch is, and where its reflog says that it has lately been. */
export function recentTips(place: GitPlace, branch: string): string[] {
  const ref = `refs/heads/${branch}`
  return [ref, ...splitLines(tryGit(place, ['rev-list', '--walk-reflogs', `--max-count=${REFLOG_ENTRIES}`, ref, '--']))]
}
