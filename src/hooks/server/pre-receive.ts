import { messageOf } from '../../errors.js'
import { branchOf, isZeroId, listRefs, type Ref, resolveCommit } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { splitLines } from '../../git/run.js'
import type { Remedy } from '../../rules/rule.js'
import { printable } from '../../text/printable.js'
import { redact } from '../../text/redact.js'
import { shellQuote } from '../../text/shell-quote.js'
import { printErr, readStdin, warn } from '../../text/streams.js'
import { layOutRefusal, logHookError, logRefusal, refusalText } from '../refusal.js'
import type { JudgedBranch, Server } from './judge.js'
import { judgeReceived, type Received } from './judge.js'
import { serverPolicy } from './policy.js'

/** Gitea, GitLab, gitolite, and a web server in front of git http-backend. */
const PUSHER_VARIABLES = ['GITEA_PUSHER_NAME', 'GL_USERNAME', 'GL_USER', 'REMOTE_USER']

/** Whether the push may go on. No variable and no push option has a say. */
export async function preReceive(repository: Repository): Promise<boolean> {
  const pusher = PUSHER_VARIABLES.map((name) => process.env[name]).find(Boolean)
  const hook = `pre-receive${pusher ? `, for ${pusher},` : ''}`
  try {
    const branches = listRefs(repository, ['refs/heads'])
    const server: Server = { repository, branches, standing: await serverPolicy(repository, branches) }
    const judged: JudgedBranch[] = []
    for (const received of receivedBranches(branches))
      judged.push(...[(await judgeReceived(server, received)) ?? []].flat())
    for (const warning of new Set(judged.flatMap(({ inForce }) => inForce.warnings))) warn(printable(warning))
    const first = judged.find(({ violations }) => violations.length > 0)
    if (!first) return true
    const violations = judged.flatMap((branch) => branch.violations)
    tellPusher(refusalText(violations, serverRemedies(server, first)))
    logRefusal(repository, hook, violations)
  } catch (error) {
    const cause = redact(messageOf(error))
    const reason = `The server's check could not finish: ${cause}`
    tellPusher(
      layOutRefusal('internal error', [reason], [['An administrator, on the server', 'git safety-hooks doctor']]),
    )
    logHookError(repository, `${hook} ${cause}`)
  }
  return false
}

/** Tags, notes and a host's own refs are left alone. */
function receivedBranches(branches: readonly Ref[]): Received[] {
  const aliases = new Map(branches.filter(({ target }) => target).map(({ name, target }) => [name, target]))
  const unlessZero = (id: string): string | undefined => (isZeroId(id) ? undefined : id)
  return splitLines(readStdin()?.toString()).flatMap((line) => {
    const [from = '', to = '', ref = ''] = line.split(' ')
    const branch = branchOf(aliases.get(ref) ?? ref)
    return branch === undefined || from === to ? [] : [{ branch, from: unlessZero(from), to: unlessZero(to) }]
  })
}

function tellPusher(text: string): void {
  // GitLab's pages show only the lines with this prefix.
  printErr(process.env.GL_PROTOCOL === 'web' ? text.replace(/^(?=.)/gm, 'GL-HOOK-ERR: ') : text)
}

/** The server knows neither the pusher's clone nor what they call it, so these name `origin` and change no file. */
function serverRemedies(server: Server, { branch, to, inForce, violations }: JudgedBranch): Remedy[] {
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
