import { type Content, objectIdOf } from '../../git/changes.js'
import { commitsBeyond } from '../../git/history.js'
import { readBlobs } from '../../git/objects.js'
import { currentBranch, isAncestor, listRefs, resolveCommit } from '../../git/refs.js'
import { gitignoreMatcher } from '../../policy/forbidden-targets.js'
import { safeguardTriggered } from '../../safeguards/trigger.js'
import { redact } from '../../text/redact.js'
import { secretLineHint } from '../../text/secret-shapes.js'
import { shellQuote } from '../../text/shell-quote.js'
import { listSome } from '../../text/words.js'
import { type ContentRule, placeOf, type Remedy, type RemedyContext, type Violation } from '../rule.js'
import { knownChanges } from '../trust/known-changes.js'
import type { Update } from '../update.js'
import { type Secret, secretsIn } from './find.js'
import helpers from './precheck.sh'
import { SEARCHES, type Suspect, suspectsByCommit } from './suspects.js'

const SECRETS_SHOWN = 10

interface Leak extends Suspect {
  secrets: Secret[]
}

export const rule: ContentRule = {
  id: 'secret',
  judges: 'content',
  exemptsSandboxes: false,
  overridable: true,
  // Safeguard 21-secret: shows whether the shapes fit the repository, or fixtures keep being refused.
  logRefusal: (detail, context) => safeguardTriggered('21-secret', detail, context),

  precheck({ secrets }) {
    if (!secrets.enabled) return { setup: '', diff: 'true', commits: 'true' }
    const search = (args: string[]): string => `_git_finds_nothing "$@" ${args.map(shellQuote).join(' ')}`
    return {
      setup: [helpers, `_secret_hint=${shellQuote(secretLineHint())}`].join('\n'),
      search: search(SEARCHES.byContent),
      diff: `case $_diff in *.env*) (${search(SEARCHES.byName)}) ;; esac`,
      commits: '_commits_have_no_secret',
    }
  },

  // Commit by commit, since a secret that a later one removes is still in the history.
  judge(update) {
    const { repository, policy, from, to, trust, exempt } = update
    if (!policy.secrets.enabled) return []
    // Sandboxes are shared too, and what a remote has is out already.
    const published = exempt ? listRefs(repository, ['refs/remotes']).map(({ id }) => id) : []
    const commits = commitsBeyond(repository, to, [from, ...trust.tips, ...published])
    return [...suspectsByCommit(repository, commits.reverse())]
      .map(([commit, suspects]) => ({ commit, leaks: unapproved(update, leaksIn(update, suspects)) }))
      .filter(({ leaks }) => leaks.length > 0)
      .map(({ commit, leaks }, index) => violationOf(update, commit, leaks, index === 0))
  },
}

function secretsAt({ repository }: Update, path: string, contents: readonly Content[]): Secret[] {
  const ids = new Set(contents.flatMap((content) => (content ? objectIdOf(content) : [])))
  return Array.from(readBlobs(repository, [...ids]), ([, bytes]) => secretsIn(path, bytes)).flat()
}

function without(leaks: readonly Leak[], known: (leak: Leak) => ReadonlySet<string>): Leak[] {
  return leaks.flatMap((leak) => {
    const values = known(leak)
    const secrets = leak.secrets.filter(({ value }) => !values.has(value))
    return secrets.length > 0 ? { ...leak, secrets } : []
  })
}

const valuesOf = (secrets: readonly Secret[]): Set<string> => new Set(secrets.map(({ value }) => value))

/** A secret that the commit only moves, or whose line it edits, is not added. */
function leaksIn(update: Update, suspects: readonly Suspect[]): Leak[] {
  const isIgnored = gitignoreMatcher(update.policy.secrets.ignore, update.ignoreCase)
  const leaks = suspects
    .filter(({ path }) => !isIgnored(path))
    .map((suspect) => ({ ...suspect, secrets: secretsAt(update, suspect.path, [suspect.after]) }))
    .filter(({ secrets }) => secrets.length > 0)
  if (leaks.length === 0) return []
  const old = valuesOf(suspects.flatMap(({ path, before }) => secretsAt(update, path, before)))
  return without(leaks, () => old)
}

/** An approval passes the secrets that it saw in that file, and no other. */
function unapproved(update: Update, leaks: readonly Leak[]): Leak[] {
  if (leaks.length === 0) return []
  const known = knownChanges(update, leaks)
  const approved = (path: string): Content[] => known.get(path)?.map(({ to }) => to) ?? []
  return without(leaks, ({ path }) => valuesOf(secretsAt(update, path, approved(path))))
}

function violationOf(
  { branch, from, isDraft }: Update,
  commit: string,
  leaks: readonly Leak[],
  isOldest: boolean,
): Violation {
  const found = new Map(
    leaks.flatMap(({ path, secrets }) => secrets.map(({ line, what }) => [`${redact(path)}:${line}`, what] as const)),
  )
  const lines = [...found].map(([place, what]) => `${place} holds ${what}.`)
  const paths = leaks.map(({ path }) => path)
  const changes = leaks.map(({ path, before: [first = null], after }) => ({ path, from: first, to: after }))
  return {
    rule,
    commit,
    paths,
    approval: { onto: from, changes, listing: () => lines },
    summary: `on ${placeOf(branch)}: ${listSome([...found.keys()], SECRETS_SHOWN)}`,
    reasons: [
      ...lines.slice(0, SECRETS_SHOWN),
      ...(lines.length > SECRETS_SHOWN ? [`So do ${lines.length - SECRETS_SHOWN} more lines.`] : []),
      ...(isDraft ? [] : ['No commit may hold it: removing it in a later one would leave it in the history.']),
    ],
    remedies: (context) => {
      if (context.staged) return [['Remove the secret, then', `${context.git} add ${context.pathArguments(paths)}`]]
      return isOldest ? uncommit(context, commit) : []
    },
  }
}

/** For commits that are checked out here. A merge among them would be flattened, so that is left to the user. */
function uncommit({ repository, git }: RemedyContext, commit: string): Remedy[] {
  const parent = resolveCommit(repository, `${commit}^`)
  if (!parent || !currentBranch(repository) || !isAncestor(repository, commit, 'HEAD')) return []
  if (commitsBeyond(repository, 'HEAD', [parent]).some(({ parents }) => parents.length > 1)) return []
  return [['Uncommit it, keeping every change', `${git} reset --soft ${parent.slice(0, 12)}`]]
}
