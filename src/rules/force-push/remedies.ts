import { branchOf, currentBranch, resolveCommit } from '../../git/refs.js'
import { listRemotes } from '../../git/remotes.js'
import type { Repository } from '../../git/repository.js'
import { redact } from '../../text/redact.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { Remedy } from '../rule.js'
import type { Push } from '../update.js'

/** A remote as a printed command names it. A URL can carry a token, which is never shown. */
export function remoteArgument(repository: Repository, name: string): string {
  return redact(name) === name ? shellQuote(name) : (listRemotes(repository)[0]?.name ?? 'origin')
}

export function pushRemedies(repository: Repository, { remote: { name }, ref, to, effect }: Push): Remedy[] {
  const remote = remoteArgument(repository, name)
  const branch = branchOf(ref)
  if (!to || branch === undefined) return [['See what it holds', `git ls-remote ${remote}`]]
  const pull: Remedy = ['Take theirs first', pullCommand(repository, remote, branch, to)]
  const tip = to.slice(0, 12)
  return effect === 'unseen'
    ? [pull]
    : [pull, ['Push it for review', `git push ${remote} ${tip}:refs/heads/rewrite-${tip}`]]
}

// A pull changes the branch that is checked out, which need not be the one being pushed.
function pullCommand(repository: Repository, remote: string, branch: string, pushed: string | undefined): string {
  const from = `${remote} ${shellQuote(branch)}`
  const isPushed = (name: string | undefined): boolean =>
    name !== undefined && resolveCommit(repository, `refs/heads/${name}`) === pushed
  const here = currentBranch(repository)
  if (here !== branch && isPushed(branch))
    return `git switch ${shellQuote(branch)} && git pull --rebase --autostash ${from}`
  return isPushed(here) ? `git pull --rebase --autostash ${from}` : `git fetch ${from}`
}
