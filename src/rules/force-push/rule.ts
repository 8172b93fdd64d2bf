import { branchOf } from '../../git/refs.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import { redact } from '../../text/redact.js'
import type { PushRule } from '../rule.js'
import { protectionOf } from './destination.js'
import setup from './precheck.sh'
import { pushRemedies } from './remedies.js'

export const rule: PushRule = {
  id: 'force-push',
  judges: 'push',
  exemptsSandboxes: false,
  overridable: true,
  // Safeguard 02-force-push: the remote never hears of a refused push.
  logRefusal: (detail, context) => safeguardTriggered('02-force-push', detail, context),
  precheck: () => ({ setup, push: '_only_advances "$@"' }),

  judge(push, policy) {
    const { remote, ref, effect } = push
    const protection = effect !== 'create' && effect !== 'advance' && protectionOf(policy, remote, ref)
    if (!protection) return []
    const where = `${branchOf(ref) ?? ref} on ${redact(remote.name)}`
    const reason =
      effect === 'unseen'
        ? `${where} has commits to pull, which pushing over it would erase.`
        : `This would ${effect} ${where}, which is ${protection}.`
    return [
      {
        rule,
        paths: [],
        summary: `${effect === 'unseen' ? 'push over unfetched commits' : effect} of ${ref} on ${remote.name}`,
        reasons: [reason],
        remedies: (context) => pushRemedies(context, push),
      },
    ]
  },
}
