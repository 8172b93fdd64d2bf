import { posix } from 'node:path'
import type * as v from 'valibot'
import { askModel, type ModelAnswer, modelSetup } from '../../model/ask.js'
import { policyFor } from '../../policy/shortcut.js'
import { safeguardContext } from '../../safeguards/run.js'
import { printable } from '../../text/printable.js'
import { defaultConfig } from '../config/schema.js'
import type { Guardian } from '../memory.js'
import type { OracleEntry } from '../oracle/entries.js'
import { relevantEntries } from '../oracle/search.js'
import { listSessions } from '../session/find.js'
import type { Code, LeftOut } from './code.js'

// Everything that Guardian sends to a model is put together here. No transcript is ever opened for it.

const CORRECTION_LIMIT = 3
const CODE_SIZE_LIMIT = 200_000
const CREDENTIAL_FILE =
  /(?:^|\/)(?:\.env(?:\.[^/]*)?|\.npmrc|\.netrc|\.pypirc|id_(?:rsa|ecdsa|ed25519)|[^/]*\.(?:pem|key|env))$/

export interface Material {
  code: readonly Pick<Code, 'path' | 'listing'>[]
  /** What to attend to: a review's focus, a task to plan, a question. */
  focus: string
  /** Further headings and their lines. */
  background?: Record<string, string[]>
}

/** The files that may be sent, in order, as far as they fit. None is ever cut short. */
export function sendable(code: readonly Code[]): { sent: Code[]; heldBack: LeftOut[] } {
  const sent: Code[] = []
  const heldBack: LeftOut[] = []
  let room = CODE_SIZE_LIMIT
  for (const file of code) {
    const size = Buffer.byteLength(file.listing)
    const why = CREDENTIAL_FILE.test(file.path)
      ? 'files of credentials get the local checks only'
      : size > room && `it got the local checks only, since a request holds ${CODE_SIZE_LIMIT} bytes of code at most`
    if (why) heldBack.push({ path: file.path, why })
    else {
      sent.push(file)
      room -= size
    }
  }
  return { sent, heldBack }
}

/** The latest corrections that name one of these files, or that followed an edit in the same folder. */
function correctionsNear(guardian: Guardian, { code }: Material): string[] {
  const folders = new Set(code.map(({ path }) => posix.dirname(path)))
  const near = listSessions(guardian)
    .flatMap(({ corrections }) => corrections)
    .filter(
      ({ text, files }) =>
        files.some((file) => folders.has(posix.dirname(file))) ||
        code.some(({ path }) => text.includes(posix.basename(path))),
    )
    .sort((one, other) => other.at - one.at)
  return [...new Set(near.map(({ text }) => text))].filter(Boolean).slice(0, CORRECTION_LIMIT)
}

function requestData(guardian: Guardian, subject: Material): string {
  const { code, focus, background = {} } = subject
  const words = [focus, ...code.flatMap(({ path, listing }) => [path, listing.replace(/^ *\d+/gm, '')])].join('\n')
  const entries = relevantEntries(
    guardian,
    code.map(({ path }) => path),
    words,
  )
  const describe = ({ id, kind, text, reason }: OracleEntry): string =>
    `- ${kind} ${id}: ${text}${reason ? ` (why: ${reason})` : ''}`
  const sections: [string, string[]][] = [
    ['Focus', [focus]],
    ...Object.entries(background),
    ['Patterns of this repository', entries.filter(({ kind }) => kind !== 'rejection').map(describe)],
    ['Suggestions that the user rejected', entries.filter(({ kind }) => kind === 'rejection').map(describe)],
    ['Recent corrections by the user in this area', correctionsNear(guardian, subject).map((text) => `- ${text}`)],
    ...code.map(({ path, listing }): [string, string[]] => [`File ${printable(path)}`, [listing]]),
  ]
  return sections.flatMap(([title, lines]) => (lines.length > 0 ? `## ${title}\n${lines.join('\n')}` : [])).join('\n\n')
}

/** Shorter than the time after which a background review counts as killed. */
const DEADLINE_MS = 4 * 60_000

/** Asks Guardian's model, which has no tools, about a subject. */
export async function consult<Answer>(
  guardian: Guardian,
  instructions: string,
  subject: Material,
  shape: v.GenericSchema<unknown, Answer>,
): Promise<ModelAnswer<Answer>> {
  const policy = await policyFor(guardian.repository)
  const setup = modelSetup(policy)
  // Guardian's default model is Anthropic's, which another maker's server does not have.
  const followsPolicy =
    setup.ready && setup.backend === 'openai' && guardian.config.model.toLowerCase() === defaultConfig().model
  return askModel(policy, {
    instructions,
    data: requestData(guardian, subject),
    shape,
    model: followsPolicy ? policy.model.name : guardian.config.model,
    deadlineMs: DEADLINE_MS,
    context: safeguardContext(guardian.repository),
  })
}
