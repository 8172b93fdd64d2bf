import type { Repository } from '../git/repository.js'
import { hookNotes, type Judgement, needsTypedPhrase, TYPED_PHRASE } from '../guard/verdict.js'
import { ourCommand } from '../state/installation.js'
import { printable, truncate } from '../text/printable.js'
import { redact } from '../text/redact.js'

const REASON_LIMIT = 4_000

/** For the person where the agent `asks`, and otherwise for the agent. */
export function stopMessage(
  { verdict, rule, reason, id }: Judgement,
  asks: boolean,
  project: Repository | undefined,
): string {
  const command = `${ourCommand(project)} confirm ${id}`
  const next = asks
    ? `With no prompt to answer, a person can allow it once with: ${command}`
    : `Do not work around this. ${reason.includes('Safer: ') ? 'Take the safer way, or tell' : 'Tell'} the user, who can allow it once ` +
      `from their own terminal${needsTypedPhrase({ verdict, rule }) ? ` by typing "${TYPED_PHRASE}"` : ''}: ${command}`
  return [
    `safety-hooks: ${verdict === 'block' ? 'blocked' : 'needs confirmation'} (${rule})`,
    truncate(printable(redact(reason)), REASON_LIMIT),
    next,
    ...hookNotes({ rule }),
  ].join('\n')
}
