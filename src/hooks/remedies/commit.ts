import { basename } from 'node:path'
import { diffTrees } from '../../git/changes.js'
import { isPicking, mergeBase, mergeHeads, rebaseFolder, resolveCommit } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { pathsOf, type Remedy, type Violation } from '../../rules/rule.js'
import { keepStagedVersions } from '../../rules/staged-versions.js'
import type { GitHookCall } from '../hook.js'
import {
  approvalLeads,
  approveRemedies,
  commandLine,
  emergencyRemedies,
  remedy,
  unstash,
  unusedSandbox,
} from './commands.js'
import { pathspecs, type RefusedCommand, refusedCommand } from './refused-command.js'

/** `commit -a` and `commit PATH` stage into a temporary index, which is gone once we refuse. */
function stagedBy(): 'user' | 'all' | 'path' {
  const index = basename(process.env.GIT_INDEX_FILE ?? '')
  if (index === 'index.lock') return 'all'
  return index.endsWith('.lock') ? 'path' : 'user'
}

/** A refused commit leaves the index and the files as they were. `made` names it to `approve`, if git had made it. */
export function remediesForCommit(call: GitHookCall, violations: readonly Violation[], made?: string): Remedy[] {
  const { repository } = call
  const refused = refusedCommand(call)
  const paths = pathsOf(violations)
  const { again } = refused
  const own = violations.flatMap(({ remedies }) => remedies?.({ ...refused, staged: true }) ?? [])
  const approve = approveRemedies(refused, violations, {
    before: made || stagedBy() === 'user' ? [] : [`add -u ${refused.pathArguments(paths)}`],
    subject: made ?? '--staged',
    finish: again,
  })
  const isMidway = mergeHeads(repository).length > 0 || rebaseFolder(repository) || isPicking(repository)
  const sandbox = isMidway ? undefined : unusedSandbox(call, violations)
  // Switching moves the autostash of a squash to the stash list.
  const autostash = unstash(resolveCommit(repository, 'MERGE_AUTOSTASH'))
  const keep = remedy('Keep the change', refused, sandbox ? [`switch -c ${sandbox}`, ...again, ...autostash] : [])
  const others = [...keep, ...leaveOut(refused, paths)]
  return [
    ...own,
    ...(approvalLeads(violations) ? [...approve, ...others] : [...others, ...approve]),
    ...emergencyRemedies(violations, refused.git, again),
  ]
}

function leaveOut(refused: RefusedCommand, paths: readonly string[]): Remedy[] {
  const { repository, git, pathArguments } = refused
  if (stagedBy() === 'path' || mergeBrings(repository, paths)) return []
  // Without --force, `rm` itself refuses to drop a version that only the index holds.
  if (!resolveCommit(repository, 'HEAD'))
    return remedy('Leave it out', refused, [`rm -r --cached ${pathArguments(paths)}`])
  const unstage = [...(stagedBy() === 'all' ? ['add -u'] : []), `restore --staged ${pathArguments(paths)}`]
  const ownIndex = { ...repository, env: { GIT_INDEX_FILE: undefined } }
  const keep = keepStagedVersions(ownIndex, git, stagedBy() === 'all' ? [] : pathspecs(paths, false))
  return [['Leave it out', [...keep, commandLine(refused, unstage)].join(' && ')]]
}

// Unstaging such a path would drop the other side's change along with the user's.
function mergeBrings(repository: Repository, paths: readonly string[]): boolean {
  const wanted = new Set(paths)
  return mergeHeads(repository).some((side) => {
    const base = mergeBase(repository, 'HEAD', side)
    return !base || diffTrees(repository, base, side, (path) => wanted.has(path)).length > 0
  })
}
