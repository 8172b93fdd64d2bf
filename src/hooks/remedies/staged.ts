import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { diffTrees } from '../../git/changes.js'
import { mergeHeads } from '../../git/merge-heads.js'
import { mergeBase, resolveCommit } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import type { Remedy } from '../../rules/rule.js'
import { pathsOf, type Violation } from '../../rules/rule.js'
import type { GitHookCall } from '../hook.js'
import { approveWay, emergencyWays, pathArguments, sameCommand, unusedSandbox } from './commands.js'

/** The ways on from a refused `git commit`, which leaves the index and the files as they were. */
export function waysForStaged(call: GitHookCall, findings: readonly Violation[], approveCommit?: Remedy): Remedy[] {
  const { repository, caller } = call
  const paths = pathsOf(findings)
  const named = pathArguments(paths)
  const commit = sameCommand(caller, 'commit')
  // `commit -a` and `commit PATH` stage into a passing index, which is gone once we refuse.
  const index = basename(process.env.GIT_INDEX_FILE ?? '')
  const stagedInPassing = index.endsWith('.lock')
  const unstage = resolveCommit(repository, 'HEAD') ? `git restore --staged ${named}` : `git rm --cached ${named}`
  const leaveOut: Remedy = ['Leave it out', index === 'index.lock' ? `git add -u && ${unstage}` : unstage]
  const own = findings.flatMap(({ remedies }) => remedies({ repository, staged: true, pathArguments }))
  if (findings.some(({ approval }) => !approval)) return [...own, leaveOut]

  const midway =
    mergeHeads(repository).length > 0 ||
    ['rebase-merge', 'rebase-apply'].some((name) => existsSync(join(repository.gitDir, name))) ||
    ['CHERRY_PICK_HEAD', 'REVERT_HEAD'].some((name) => resolveCommit(repository, name))
  const sandbox = midway || findings.some(({ rule }) => !rule.exemptsSandboxes) ? undefined : unusedSandbox(call, paths)
  const keep: Remedy[] = sandbox
    ? [['Keep the change', `git switch -c ${sandbox}${commit ? ` && ${commit}` : ''}`]]
    : []
  const [wish, approve] = approveWay(call, '--staged')
  return [
    ...own,
    ...keep,
    ...(mergeBrings(repository, paths) ? [] : [leaveOut]),
    approveCommit ?? [wish, stagedInPassing ? `git add -u ${named} && ${approve}` : approve],
    ...emergencyWays(findings, commit),
  ]
}

// Unstaging such a path would drop the other side's change along with the user's.
function mergeBrings(repository: Repository, paths: readonly string[]): boolean {
  const wanted = new Set(paths)
  return mergeHeads(repository).some((side) => {
    const base = mergeBase(repository, 'HEAD', side)
    return !base || diffTrees(repository, base, side, (path) => wanted.has(path)).length > 0
  })
}
