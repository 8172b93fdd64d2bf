import forward from '../../templates/hooks/forward.sh'
import fromConfig from '../../templates/hooks/from-config.sh'
import alreadyJudged from '../../templates/hooks/parts/already-judged.sh'
import caller from '../../templates/hooks/parts/caller.sh'
import chain from '../../templates/hooks/parts/chain.sh'
import filter from '../../templates/hooks/parts/filter.sh'
import handOver from '../../templates/hooks/parts/hand-over.sh'
import leaveNote from '../../templates/hooks/parts/leave-note.sh'
import lfs from '../../templates/hooks/parts/lfs.sh'
import policy from '../../templates/hooks/parts/policy.sh'
import readInput from '../../templates/hooks/parts/read-input.sh'
import repair from '../../templates/hooks/parts/repair.sh'
import staged from '../../templates/hooks/parts/staged.sh'
import update from '../../templates/hooks/parts/update.sh'
import preCommit from '../../templates/hooks/pre-commit.sh'
import prePush from '../../templates/hooks/pre-push.sh'
import preReceive from '../../templates/hooks/pre-receive.sh'
import referenceTransaction from '../../templates/hooks/reference-transaction.sh'
import watch from '../../templates/hooks/watch.sh'
import { AGENT_VARIABLES, SESSION_VARIABLES } from '../catalog/catalog.js'
import { compilePolicy } from '../hooks/filter/compile.js'
import { defaultPolicy } from '../policy/schema.js'

const FILE_PARTS = { chain, 'already-judged': alreadyJudged, lfs, repair }
const PARTS: Record<string, string> = {
  caller,
  filter,
  'hand-over': handOver,
  policy,
  'read-input': readInput,
  staged,
  update,
}
const TEMPLATES: Record<string, string> = {
  'pre-commit': preCommit,
  'pre-push': prePush,
  'reference-transaction': referenceTransaction,
  'post-index-change': watch,
  'prepare-commit-msg': watch,
}
const READ_AGENT_VARIABLES =
  `_session=${SESSION_VARIABLES.reduceRight((rest, name) => `\${${name}:-${rest}}`, '')} ` +
  `_by_agent=${AGENT_VARIABLES.map((name) => `\${${name}-}`).join('')}`
const END = '# End of safety-hooks. Lines added below are moved to your own hook by `git safety-hooks install`.\n'

const asFile = (template: string): string => assemble(template, { ...PARTS, ...FILE_PARTS }) + END

/** For a clone. */
export const hookScript = (name: string): string => asFile(TEMPLATES[name] ?? forward)

export const forwardingScript = (): string => asFile(forward)

/** The same checks, for git to run from its config. Other hooks and repairs are left to the hook files. */
export const configHookScript = (name: string): string =>
  assemble(TEMPLATES[name] ?? forward, { ...PARTS, chain: fromConfig, 'already-judged': leaveNote })

/** A shared one serves many repositories, and passes those where nothing is installed. */
export function serverScript({ shared = false } = {}): string {
  return asFile(
    preReceive.replace('# @shared\n', () => (shared ? '[ -e "$_state/installation.json" ] || exit 0\n' : '')),
  )
}

/** One self-contained file, so that a hook reads nothing else on its way out and outlives our state folder. */
function assemble(template: string, parts: Record<string, string>): string {
  return template
    .replace(/^ *\. \.\/parts\/(.*)\.sh\n/gm, (_, part: string) => parts[part] ?? '')
    .replace('# @default-filter', () => compilePolicy(defaultPolicy(), 'refs/remotes/origin/main'))
    .replace(/^.*# @agent-variables$/m, () => READ_AGENT_VARIABLES)
    .replace(/^ *# shellcheck .*\n/gm, '')
}

/** What another installer has appended to one of our scripts. */
export function appendedTo(content: string): string {
  return content.split(END).slice(1).join(END).trim()
}
