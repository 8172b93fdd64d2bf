import type { BlobInfo } from '../../git/objects.js'
import { type GitPlace, git, splitLines } from '../../git/run.js'
import { parsePolicyBlob, policyBlobsAt, policyNamed, usablePart } from '../../policy/committed.js'
import { POLICY_PATH } from '../../policy/schema.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import { gatherTargets } from '../forbidden-target/targets.js'
import type { ContentRule } from '../rule.js'
import type { Update } from '../update.js'

const PROBLEMS_SHOWN = 10

export const rule: ContentRule = {
  id: 'invalid-policy',
  judges: 'content',
  exemptsSandboxes: false,
  overridable: false,
  // Safeguard 06-invalid-policy: shows which keys people get wrong.
  logRefusal: (detail, context) => safeguardTriggered('06-invalid-policy', detail, context),
  precheck: () => ({
    setup: '',
    diff: 'case $_diff in *rsi-config.yml*) [ -n "$_exempt" ] && [ "$_hook" != pre-commit ] ;; esac',
    commits: 'true',
  }),

  async judge(update) {
    // A sandbox may be moved anywhere, since that is how refused work is kept.
    if (update.exempt && !update.isDraft) return []
    const [before, after] = policyBlobsAt(update.repository, [update.from, update.to])
    const problems = after && after.id !== before?.id && (await problemsIn(update.repository, after.id))
    if (!problems || !isNewHere(update, after.id) || (await onlyKeepsUnknownKeys(update, before, after))) return []
    return [
      {
        rule,
        paths: [POLICY_PATH],
        summary: problems.join('; '),
        reasons: ['This would commit a policy that cannot be read.', ...problems.slice(0, PROBLEMS_SHOWN)],
        remedies: ({ staged, git, pathArguments }) =>
          staged ? [['Correct it, then', `${git} add ${pathArguments([POLICY_PATH])}`]] : [],
      },
    ]
  },
}

/** What is wrong with a policy file. Undefined for a valid one. */
export async function problemsIn(place: GitPlace, blobId: string): Promise<string[] | undefined> {
  const parsed = await policyNamed(place, blobId)
  return parsed && 'problems' in parsed ? parsed.problems : undefined
}

/** A later release's keys that are committed already must not stop an edit of the others. */
async function onlyKeepsUnknownKeys(
  { repository }: Update,
  before: BlobInfo | undefined,
  after: BlobInfo,
): Promise<boolean> {
  const unknownKeysIn = async (blob: BlobInfo): Promise<string[] | undefined> =>
    usablePart(await parsePolicyBlob(repository, blob))?.unknownKeys
  const committed = before && (await unknownKeysIn(before))
  return (committed && (await unknownKeysIn(after))?.every((key) => committed.includes(key))) ?? false
}

// One that a teammate has pushed must not stop a pull.
function isNewHere(update: Update, blobId: string): boolean {
  if (!update.exempt) return gatherTargets(update, (path) => path === POLICY_PATH).length > 0
  const parents = splitLines(git(update.repository, ['rev-parse', `${update.to}^@`]))
  return policyBlobsAt(update.repository, parents).every((blob) => blob?.id !== blobId)
}
