import { messageOf } from '../../errors.js'
import { branchOf, isZeroId, listRefs, type Ref } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { splitLines } from '../../git/run.js'
import { printable } from '../../text/printable.js'
import { redact } from '../../text/redact.js'
import { printErr, readStdin, warn } from '../../text/streams.js'
import { logHookError, logRefusal } from '../record.js'
import { layOutRefusal, refusalText } from '../refusal.js'
import { type JudgedBranch, judgeReceived, type Received, type Server } from './judge.js'
import { serverPolicy } from './policy.js'
import { serverRemedies } from './remedies.js'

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
