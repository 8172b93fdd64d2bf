import { messageOf, UserError } from '../errors.js'
import { HOOK_NAMES, type HookName } from '../git/hook-scripts.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { askingGitOnce } from '../git/run.js'
import { loadPolicy } from '../policy/in-force.js'
import { ourCommand } from '../state/installation.js'
import { redact } from '../text/redact.js'
import { printErr, readStdin, warn } from '../text/streams.js'
import { callingGit } from './calling-git.js'
import { refreshFilter } from './filter/refresh.js'
import { type GitHookCall, type HookOutcome, overrideIsSet } from './hook.js'
import { preCommit } from './pre-commit.js'
import { prePush } from './pre-push.js'
import { referenceTransaction } from './reference-transaction.js'
import { layOutRefusal, logHookError, logRefusal, recordOverride, refusalText } from './refusal.js'
import { emergencyRemedies } from './remedies/commands.js'

// Not 1, which is also how Node says that it crashed. The hook script tells the two apart.
const REFUSED = 20

const HOOKS: Record<HookName, (call: GitHookCall) => Promise<HookOutcome>> = {
  'pre-commit': preCommit,
  'pre-push': prePush,
  'reference-transaction': referenceTransaction,
}

/** What a hook script runs when its filter cannot pass a change. */
export async function runGitHook(name: string | undefined, args: string[]): Promise<void> {
  if (name === 'pre-receive') {
    const { preReceive } = await import('./server/pre-receive.js')
    if (!(await askingGitOnce(() => preReceive(requireRepository(process.cwd()))))) process.exitCode = REFUSED
    return
  }
  const hook = HOOK_NAMES.find((known) => known === name)
  if (!hook) throw new UserError(`"hook" is for the installed hook scripts, and takes one of: ${HOOK_NAMES.join(', ')}`)
  const repository = requireRepository(process.cwd())
  const judged = askingGitOnce(() => judge(repository, hook, args))
  if (!(await judged.catch((error: unknown) => failSafe(repository, hook, error)))) process.exitCode = REFUSED
}

async function judge(repository: Repository, hook: HookName, args: string[]): Promise<boolean> {
  const input = readStdin()?.toString() ?? ''
  const inForce = await loadPolicy(repository)
  for (const warning of inForce.warnings) warn(warning)
  refreshFilter(repository, inForce)
  const { violations, remedies } = await HOOKS[hook]({ repository, inForce, args, input, caller: callingGit() })
  if (violations.length === 0) return true
  const refused = overrideIsSet() ? violations.filter(({ rule }) => !rule.overridable) : violations
  if (refused.length === 0) {
    recordOverride(repository, violations)
    // An approval can bring a local change of policy into force.
    refreshFilter(repository, await loadPolicy(repository))
    return true
  }
  printErr(refusalText(refused, remedies()))
  logRefusal(repository, hook, refused)
  return false
}

function failSafe(repository: Repository, hook: HookName, error: unknown): boolean {
  // The script logs an override that the rules could not judge.
  if (overrideIsSet()) throw error
  const cause = redact(messageOf(error))
  printErr(
    layOutRefusal(
      'internal error',
      [`The ${hook} check could not finish: ${cause}`],
      [
        ['Find the fault', `${ourCommand(repository)} doctor`],
        ['See what is left', 'git status'],
        ...emergencyRemedies([]),
      ],
    ),
  )
  logHookError(repository, `${hook}: ${cause}`)
  return false
}
