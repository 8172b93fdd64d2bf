import { branchOf, resolveCommit } from '../../git/refs.js'
import type { Remedy } from '../../rules/rule.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { JudgedBranch, Server } from './judge.js'

/** The server knows neither the pusher's clone nor what they call it, so these name `origin` and change no file. */
export function serverRemedies(server: Server, { branch, to, inForce, violations }: JudgedBranch): Remedy[] {
  if (!to) return []
  const tip = to.slice(0, 12)
  const existing = branchBehind(server, branch, to)
  const side = shellQuote(existing ?? `review-${tip}`)
  // What no branch may hold, such as a secret, must not be pushed to another.
  const isRisky = violations.some(({ rule }) => rule.judges === 'content' && !rule.exemptsSandboxes)
  const label = isRisky ? 'Only if it is harmless, push it for review' : 'Push it for review'
  const forReview: Remedy[] = existing ? [] : [[label, `git push origin ${tip}:refs/heads/${side}`]]
  if (violations.some(({ rule }) => rule.judges === 'push'))
    return [['Take theirs first', `git fetch origin ${shellQuote(branch)}`], ...forReview]
  if (!violations.every(({ approval }) => approval)) return []
  const into = branch === server.standing.defaultBranch ? '' : ` --base ${shellQuote(branch)}`
  const approve = `git safety-hooks approve ${side}${into} --reason "why"`
  const signed: Remedy[] = [['An approver signs it', `${approve} --key ~/.ssh/id_ed25519`]]
  return [
    ...forReview,
    ...(inForce.policy.approvers.length > 0 ? signed : []),
    ['An administrator, on the server', approve],
  ]
}

/** The branch that this push would bring in, as a fast-forward or by a merge such as a pull request's. */
function branchBehind({ repository, branches }: Server, into: string, to: string): string | undefined {
  const tips = [to, resolveCommit(repository, `${to}^2`)]
  return branches.flatMap(({ name, id }) => (tips.includes(id) && branchOf(name)) || []).find((name) => name !== into)
}
