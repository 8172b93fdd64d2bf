import { branchOf, currentBranch, resolveCommit } from '../../git/refs.js'
import { listRemotes } from '../../git/remotes.js'
import type { Repository } from '../../git/repository.js'
import { worktreeOn } from '../../git/worktrees.js'
import { redact } from '../../text/redact.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { Remedy, RemedyContext } from '../rule.js'
import { keepStagedVersions } from '../staged-versions.js'
import type { Push } from '../update.js'

/** A remote as a printed command names it. A URL can carry a token, which is never shown. */
export function remoteArgument(repository: Repository, name: string): string {
  return redact(name) === name ? shellQuote(name) : (listRemotes(repository)[0]?.name ?? 'origin')
}

export function pushRemedies(context: RemedyContext, { remote: { name }, ref, to, effect }: Push): Remedy[] {
  const { repository, git } = context
  const remote = remoteArgument(repository, name)
  const branch = branchOf(ref)
  if (!to || branch === undefined) return [['See what it holds', `${git} ls-remote ${remote}`]]
  const pull: Remedy = ['Take theirs first', pullCommand(context, `${remote} ${shellQuote(branch)}`, branch, to)]
  const tip = to.slice(0, 12)
  return effect === 'unseen'
    ? [pull]
    : [pull, ['Push it for review', `${git} push ${remote} ${tip}:refs/heads/rewrite-${tip}`]]
}

// A pull changes the branch that is checked out, which need not be the one being pushed.
function pullCommand({ repository, git }: RemedyContext, from: string, branch: string, pushed: string): string {
  const source = [branch, currentBranch(repository)].find(
    (name) => name !== undefined && resolveCommit(repository, `refs/heads/${name}`) === pushed,
  )
  if (source === undefined || !repository.workTree) return `${git} fetch ${from}`
  const holder = worktreeOn(repository, source)
  const there = holder && holder !== repository ? `git -C ${shellQuote(holder.cwd)}` : git
  return [
    ...keepStagedVersions(holder ?? repository, there),
    ...(holder ? [] : [`${git} switch ${shellQuote(source)}`]),
    `${there} pull --rebase --autostash ${from}`,
  ].join(' && ')
}
